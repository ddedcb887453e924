#include "pdf/metadata.h"

#include "pdf/source.h"

#include <math.h>
#include <strings.h>

typedef struct {
  yaml_document_t *document;
  const yaml_node_t *node; /* NULL if the key is absent */
  const char *path;
} Entry;

static sk_status load(yaml_parser_t *parser, const char *path, yaml_document_t *document,
                      sk_error *error) {
  if (yaml_parser_load(parser, document))
    return SK_OK;
  if (parser->error == YAML_MEMORY_ERROR)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  return FAIL(error, SK_ERROR_ARGUMENT, "%s, line %zu: malformed or cut-off YAML: %s", path,
              parser->problem_mark.line + 1, parser->problem);
}

sk_status metadata_add(Metadata *metadata, const char *path, const char *text, size_t length,
                       sk_error *error) {
  yaml_parser_t parser;
  if (!yaml_parser_initialize(&parser))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
  yaml_document_t *document = &metadata->documents[metadata->count];
  const sk_status status = load(&parser, path, document, error);
  yaml_parser_delete(&parser);
  TRY(status);
  metadata->paths[metadata->count++] = path;
  const yaml_node_t *root = yaml_document_get_root_node(document);
  if (root && root->type != YAML_MAPPING_NODE)
    return FAIL(error, SK_ERROR_ARGUMENT, "%s, line %zu: expected 'Key: value'", path,
                root->start_mark.line + 1);
  return SK_OK;
}

void metadata_free(Metadata *metadata) {
  for (int i = 0; i < metadata->count; i++)
    yaml_document_delete(&metadata->documents[i]);
}

/* Empty for a list or a mapping. */
static const char *text_of(const yaml_node_t *node) {
  return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

/* The last one counts, as in LHAPDF. */
static Entry find(Metadata *metadata, const char *key) {
  Entry entry = {0};
  for (int i = 0; i < metadata->count; i++) {
    yaml_document_t *document = &metadata->documents[i];
    const yaml_node_t *root = yaml_document_get_root_node(document);
    if (!root)
      continue;
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++)
      if (strcmp(text_of(yaml_document_get_node(document, pair->key)), key) == 0)
        entry =
            (Entry){document, yaml_document_get_node(document, pair->value), metadata->paths[i]};
  }
  return entry;
}

bool metadata_has(Metadata *metadata, const char *key) {
  return find(metadata, key).node != NULL;
}

sk_status metadata_refuse(Metadata *metadata, const char *key, const char *fault, sk_error *error) {
  const Entry entry = find(metadata, key);
  return FAIL(error, SK_ERROR_ARGUMENT, "%s, line %zu: %s %s", entry.path,
              entry.node ? entry.node->start_mark.line + 1 : 0, key, fault);
}

static bool number_of(const yaml_node_t *node, double *number) {
  return pdf_parse_number(text_of(node), strlen(text_of(node)), number);
}

sk_status metadata_number(Metadata *metadata, const char *key, double *number, sk_error *error) {
  const Entry entry = find(metadata, key);
  if (entry.node && !number_of(entry.node, number))
    return metadata_refuse(metadata, key, "is not a number", error);
  return SK_OK;
}

sk_status metadata_positive(Metadata *metadata, const char *key, double *number, sk_error *error) {
  TRY(metadata_number(metadata, key, number, error));
  if (metadata_has(metadata, key) && (*number < 1e-10 || *number > 1e50))
    return metadata_refuse(metadata, key, "must be positive, from 1e-10 to 1e50", error);
  return SK_OK;
}

sk_status metadata_integer(Metadata *metadata, const char *key, int least, int most, int *integer,
                           sk_error *error) {
  const Entry entry = find(metadata, key);
  double number;
  if (!entry.node)
    return SK_OK;
  if (number_of(entry.node, &number) && number >= least && number <= most &&
      number == floor(number)) {
    *integer = (int)number;
    return SK_OK;
  }
  char fault[80];
  snprintf(fault, sizeof fault, "must be a whole number from %d to %d", least, most);
  return metadata_refuse(metadata, key, fault, error);
}

sk_status metadata_numbers(Metadata *metadata, const char *key, Arena *arena, Numbers *numbers,
                           sk_error *error) {
  const Entry entry = find(metadata, key);
  if (!entry.node)
    return SK_OK;
  if (entry.node->type != YAML_SEQUENCE_NODE)
    return metadata_refuse(metadata, key, "is not a list in brackets", error);
  for (const yaml_node_item_t *item = entry.node->data.sequence.items.start;
       item < entry.node->data.sequence.items.top; item++) {
    double number;
    if (!number_of(yaml_document_get_node(entry.document, *item), &number))
      return metadata_refuse(metadata, key, "holds something that is not a number", error);
    PUSH(arena, *numbers, number);
  }
  return SK_OK;
}

sk_status metadata_choice(Metadata *metadata, const char *key, const char *words, int *choice,
                          sk_error *error) {
  const Entry entry = find(metadata, key);
  if (!entry.node)
    return SK_OK;
  const char *value = text_of(entry.node), *word = words;
  for (int place = 0; *word; place++) {
    const size_t length = strcspn(word, ",");
    if (strlen(value) == length && strncasecmp(value, word, length) == 0) {
      *choice = place;
      return SK_OK;
    }
    word += length + strspn(word + length, ", ");
  }
  char fault[160];
  snprintf(fault, sizeof fault, "'%.40s' is not supported; these are: %s", value, words);
  return metadata_refuse(metadata, key, fault, error);
}
