
/* ---- The inputs of a UMAMI library, by their names and by their places in a param card */
#include <ctype.h>
#include <strings.h>

enum { MOST_KEYS = $most_keys };

typedef struct {
  const char *name, *block; /* the block is empty if no card has the input */
  int key_count, keys[MOST_KEYS];
  size_t offset;
} Input;

#define INPUT(name, block, count, ...)                                                             \
  {#name, block, count, {__VA_ARGS__}, offsetof(process_parameters, name)},

static const Input model_inputs[] = {$input_rows;
}
;

#define EACH_INPUT(input)                                                                          \
  for (const Input *input = model_inputs;                                                          \
       input < model_inputs + sizeof model_inputs / sizeof *model_inputs; input++)

static double *value_of(process_parameters *parameters, const Input *input) {
  return (double *)((char *)parameters + input->offset);
}

/* MadGraph writes mdl_ before a parameter's name. Letter case counts only where it has to. */
static const Input *find_input(const char *name) {
  name += strncasecmp(name, "mdl_", 4) == 0 ? 4 : 0;
  const Input *found = NULL;
  EACH_INPUT(input) {
    if (strcmp(input->name, name) == 0 || (!found && strcasecmp(input->name, name) == 0))
      found = input;
  }
  return found;
}

/* Takes a line with keys and then a value. As in MadGraph, other entries than the model's are
 * passed over. */
static const char *read_entry(const char *block, char **words, int count,
                              process_parameters *parameters) {
  EACH_INPUT(input) {
    int same = strcasecmp(input->block, block) == 0 && count > input->key_count;
    for (int k = 0; k < input->key_count && same; k++)
      same = strtol(words[k], NULL, 10) == input->keys[k];
    if (!same)
      continue;
    char *number = words[input->key_count], *end;
    for (char *letter = number; *letter; letter++)
      *letter = tolower((unsigned char)*letter) == 'd' ? 'e' : *letter;
    *value_of(parameters, input) = strtod(number, &end);
    if (*end)
      return "a value is no number; 'sigmakin model --card CARD -o NEW' computes Auto widths";
  }
  return NULL;
}

static const char *read_lines(FILE *file, process_parameters *parameters) {
  char *line = NULL, block[64] = "";
  const char *problem = NULL;
  size_t size = 0;
  int blocks = 0;
  while (!problem && getline(&line, &size, file) >= 0) {
    char *words[MOST_KEYS + 2], *rest = line + strspn(line, "\xef\xbb\xbf"); /* a byte order mark */
    int count = 0;
    line[strcspn(line, "#")] = 0;
    while (count < MOST_KEYS + 2 &&
           (words[count] = strtok_r(count ? NULL : rest, " \t\r\n", &rest)))
      count++;
    if (count > 1 && strcasecmp(words[0], "block") == 0) {
      snprintf(block, sizeof block, "%s", words[1]);
      blocks++;
    } else if (count && strcasecmp(words[0], "decay") == 0) {
      *block = 0; /* its branching ratios follow */
      problem = read_entry("decay", words + 1, count - 1, parameters);
    } else if (*block) {
      problem = read_entry(block, words, count, parameters);
    }
  }
  free(line);
  return problem ? problem : blocks ? NULL : "it has no Block, and so is no param card";
}

/* The caller's locale may have another decimal point. */
static const char *read_card(const char *path, process_parameters *parameters) {
  FILE *file = fopen(path, "re");
  if (!file)
    return strerror(errno);
  const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), own = uselocale(plain);
  const char *problem = plain ? read_lines(file, parameters) : "out of memory";
  uselocale(own);
  if (plain)
    freelocale(plain);
  fclose(file);
  return problem;
}
