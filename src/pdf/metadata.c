#include "pdf/metadata.h"

#include "pdf/source.h"

#include <math.h>
#include <strings.h>

#define LIST_MARKS " ,[]\n"

enum { MOST_DEPTH = 16, MOST_REFERENCES = 100, MOST_NUMBERS = 10000 };

typedef struct {
  yaml_document_t *document;
  const yaml_node_t *node; /* NULL if the key is absent */
  const char *path;
} YamlValue;

static sk_status load(yaml_parser_t *parser, const char *path, yaml_document_t *document,
                      sk_error *error) {
  if (yaml_parser_load(parser, document))
    return SK_OK;
  if (parser->error == YAML_MEMORY_ERROR)
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  return FAIL(error, SK_ERROR_ARGUMENT, "%s, line %zu: malformed or cut-off YAML: %s", path,
              parser->problem_mark.line + 1, parser->problem);
}

/* Refuses YAML that would take too long to load. libyaml's time grows with the square of the depth
 * of brackets, and of the number of anchors and directives, and an alias can repeat a long text.
 * Syntax errors are left to the loader. */
static sk_status check_plain(const char *path, const char *text, size_t length, sk_error *error) {
  yaml_parser_t parser;
  if (!yaml_parser_initialize(&parser))
    return FAIL(error, SK_ERROR_MEMORY, "out of memory");
  yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
  int depth = 0, references = 0;
  for (yaml_token_t token;
       depth <= MOST_DEPTH && references <= MOST_REFERENCES && yaml_parser_scan(&parser, &token);) {
    const yaml_token_type_t type = token.type;
    yaml_token_delete(&token);
    if (type == YAML_STREAM_END_TOKEN)
      break;
    depth += type == YAML_FLOW_SEQUENCE_START_TOKEN || type == YAML_FLOW_MAPPING_START_TOKEN;
    depth -=
        depth > 0 && (type == YAML_FLOW_SEQUENCE_END_TOKEN || type == YAML_FLOW_MAPPING_END_TOKEN);
    references +=
        type == YAML_ANCHOR_TOKEN || type == YAML_ALIAS_TOKEN || type == YAML_TAG_DIRECTIVE_TOKEN;
  }
  yaml_parser_delete(&parser);
  if (depth > MOST_DEPTH)
    return FAIL(error, SK_ERROR_LIMIT, "%s has brackets more than %d deep", path, MOST_DEPTH);
  if (references > MOST_REFERENCES)
    return FAIL(error, SK_ERROR_LIMIT, "%s has more than %d YAML anchors, aliases and directives",
                path, MOST_REFERENCES);
  return SK_OK;
}

sk_status metadata_add(Metadata *metadata, const char *path, const char *text, size_t length,
                       sk_error *error) {
  TRY(check_plain(path, text, length, error));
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

/* None is what a Python script prints for a value that it lacks. */
static bool is_empty(const yaml_node_t *node) {
  const char *text = text_of(node);
  return node->type == YAML_SCALAR_NODE &&
         (!*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0 ||
          strcmp(text, "None") == 0);
}

/* If a key occurs more than once, the last one counts, as in LHAPDF. */
static YamlValue find_value(Metadata *metadata, const char *key, bool may_be_empty) {
  YamlValue entry = {0};
  for (int i = 0; i < metadata->count; i++) {
    yaml_document_t *document = &metadata->documents[i];
    const yaml_node_t *root = yaml_document_get_root_node(document);
    if (!root)
      continue;
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
      const yaml_node_t *value = yaml_document_get_node(document, pair->value);
      if (strcmp(text_of(yaml_document_get_node(document, pair->key)), key) == 0 &&
          (may_be_empty || !is_empty(value)))
        entry = (YamlValue){document, value, metadata->paths[i]};
    }
  }
  return entry;
}

static YamlValue find(Metadata *metadata, const char *key) {
  return find_value(metadata, key, false);
}

bool metadata_has(Metadata *metadata, const char *key) {
  return find(metadata, key).node != NULL;
}

bool metadata_mentions(Metadata *metadata, const char *key) {
  return find_value(metadata, key, true).node != NULL;
}

const char *metadata_text(Metadata *metadata, const char *key) {
  const YamlValue entry = find(metadata, key);
  return entry.node ? text_of(entry.node) : "";
}

sk_status metadata_refuse(Metadata *metadata, const char *key, const char *fault, sk_error *error) {
  const YamlValue entry = find(metadata, key);
  return FAIL(error, SK_ERROR_ARGUMENT, "%s, line %zu: %s %s", entry.path,
              entry.node ? entry.node->start_mark.line + 1 : 0, key, fault);
}

static bool number_of(const yaml_node_t *node, double *number) {
  return pdf_parse_number(text_of(node), strlen(text_of(node)), number);
}

sk_status metadata_number(Metadata *metadata, const char *key, double *number, sk_error *error) {
  const YamlValue entry = find(metadata, key);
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
  const YamlValue entry = find(metadata, key);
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

/* To YAML, "1, 2" is one text, and so is the content of NumPy's "[1. 2.]". */
static bool add_numbers(const yaml_node_t *node, Arena *arena, PdfNumbers *numbers) {
  const int before = numbers->count;
  for (const char *text = text_of(node); *(text += strspn(text, LIST_MARKS));) {
    const size_t length = strcspn(text, LIST_MARKS);
    double number;
    if (numbers->count == MOST_NUMBERS || !pdf_parse_number(text, length, &number))
      return false;
    PUSH(arena, *numbers, number);
    text += length;
  }
  return numbers->count > before;
}

sk_status metadata_numbers(Metadata *metadata, const char *key, Arena *arena, PdfNumbers *numbers,
                           sk_error *error) {
  const YamlValue entry = find(metadata, key);
  if (!entry.node)
    return SK_OK;
  bool valid = true;
  if (entry.node->type != YAML_SEQUENCE_NODE)
    valid = add_numbers(entry.node, arena, numbers);
  else
    for (const yaml_node_item_t *item = entry.node->data.sequence.items.start;
         valid && item < entry.node->data.sequence.items.top; item++)
      valid = add_numbers(yaml_document_get_node(entry.document, *item), arena, numbers);
  if (valid)
    return SK_OK;
  char fault[64] = "holds something that is not a number";
  if (numbers->count == MOST_NUMBERS)
    snprintf(fault, sizeof fault, "has more than %d numbers", MOST_NUMBERS);
  return metadata_refuse(metadata, key, fault, error);
}

sk_status metadata_choice(Metadata *metadata, const char *key, const char *words, int *choice,
                          sk_error *error) {
  const YamlValue entry = find(metadata, key);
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
