/* SPDX-License-Identifier: MIT */

/* The kernel's format files: types, state letters, and how their events are printed. */

#include "import/binary/weft-event-printer.h"
#include "import/binary/weft-expression.h"
#include "import/binary/weft-prev-state.h"
#include "weft-dat-writer.h"
#include "weft-test.h"

static void
test_types_are_inferred (void)
{
  static const struct
  {
    const char *line;
    WeftKernelType type;
    WeftKernelStorage storage;
    guint element_size;
  } cases[] = {
    { FIELD ("bool x", 8, 1, 0), WEFT_KERNEL_INTEGER },
    { "field:enum colour x; offset:8; size:4;\n", WEFT_KERNEL_INTEGER },
    { FIELD ("char x", 8, 1, 1), WEFT_KERNEL_INTEGER },
    { FIELD ("struct page * x", 8, 8, 0), WEFT_KERNEL_POINTER },
    { FIELD ("const char *x", 8, 4, 0), WEFT_KERNEL_STRING_POINTER },
    { FIELD ("char x[TASK_COMM_LEN]", 8, 16, 1), WEFT_KERNEL_STRING, WEFT_STORED_IN_PLACE, 1 },
    { FIELD ("char x", 8, 0, 0), WEFT_KERNEL_STRING, WEFT_STORED_TO_END, 1 },
    { FIELD ("u32 x[]", 8, 0, 0), WEFT_KERNEL_ARRAY, WEFT_STORED_TO_END, 4 },
    { FIELD ("__data_loc char[] x", 8, 4, 0), WEFT_KERNEL_STRING, WEFT_STORED_DATA_LOC, 1 },
    { FIELD ("__rel_loc unsigned long[] x", 8, 4, 0), WEFT_KERNEL_ARRAY, WEFT_STORED_REL_LOC, 8 },
    { FIELD ("nid_t x[3]", 8, 12, 0), WEFT_KERNEL_ARRAY, WEFT_STORED_IN_PLACE, 4 },
    { FIELD ("__u16 x[sizeof(struct a) / 2]", 8, 6, 0), WEFT_KERNEL_ARRAY, WEFT_STORED_IN_PLACE,
      2 },
    { FIELD ("nid_t x[3]", 8, 4, 0), WEFT_KERNEL_BYTES },
    { FIELD ("struct pair x", 8, 12, 0), WEFT_KERNEL_BYTES },
    { FIELD ("unsigned long x", 8, 8, 0) "print fmt: \"%d %pS\", 1, (void *)REC->x",
      WEFT_KERNEL_SYMBOL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeftEventFormat) format =
          weft_event_format_parse (weft_text_of (cases[i].line), 8);
      const WeftKernelField *field = weft_event_format_find (format, weft_text_of ("x"));

      g_test_message ("%s", cases[i].line);
      g_assert_cmpint (field->type, ==, cases[i].type);
      g_assert_cmpint (field->storage, ==, cases[i].storage);
      g_assert_cmpuint (field->element_size, ==, cases[i].element_size);
    }
}

#define STATES(letters, preempted)                                                                 \
  "\"%s%s\", REC->prev_state ? __print_flags(REC->prev_state, \"|\", { 1, \"S\" }, { 0x2, \"D\" "  \
  "}, " letters ") : \"R\", REC->prev_state & " preempted " ? \"+\" : \"\""

static void
test_states_follow_the_print_format (void)
{
  static const struct
  {
    const char *format;
    guint version;
    guint64 state;
    const char *text;
  } cases[] = {
    { STATES ("{ 128, \"W\" }", "512"), 0, 512, "R+" },
    { STATES ("{ 128, \"K\" }", "1024"), 0, 130, "D|K" },
    { STATES ("{ 1024, \"N\" }", "2048"), 0, 1026, "D|N" },
    { STATES ("{ 0x80, \"I\" }", "(((0x1 | 0x7e) + 1) << 1)"), 0, 256, "R+" },
    { STATES ("{ 0x80, \"I\" }", "TASK_REPORT_MAX"), 0, 256, "R+" },
    { STATES ("{ 128, \"K\" }", "TASK_STATE_MAX"), WEFT_KERNEL_VERSION (4, 9), 4096, "R+" },
    { STATES ("{ 128, \"K\" }", "TASK_STATE_MAX"), 0, 4096, "0x1000" },
    { "", WEFT_KERNEL_VERSION (6, 1), 128, "I" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      WeftPrevStates states = weft_prev_states_parse (cases[i].format, cases[i].version);

      weft_assert_text (weft_prev_states_format (&states, cases[i].state), cases[i].text);
    }
}

#define NUMBERS FIELD ("int a", 8, 4, 1) FIELD ("int b", 12, 4, 1)
#define ARRAYS FIELD ("u8 mac[6]", 16, 6, 0) FIELD ("char text[8]", 22, 8, 0)
#define LOCATED FIELD ("__data_loc u8[] blob", 32, 4, 0) FIELD ("__data_loc char[] name", 36, 4, 0)
#define FIELDS NUMBERS ARRAYS LOCATED FIELD ("const char * word", 40, 8, 0)

static WeftEventFormat *
parse_with (const char *print_format)
{
  g_autofree char *text = g_strconcat (FORMAT ("loom", 9, FIELDS, ""), print_format, NULL);

  return weft_event_format_parse (weft_text_of (text), 8);
}

static const char *const seed_formats[] = {
  "\"%d %08x %u%c\", REC->a / 1000, ((unsigned int) ((REC->b) >> 20)), REC->mac[5], REC->a",
  "\"%s %s\" \"%s\", REC->a < 0 ? \"neg\" : REC->text, __get_str(name), REC->word",
  "\"%s %pM\", __print_hex(__get_dynamic_array(blob), __get_dynamic_array_len(blob)), REC->mac",
  "\"%s\", __print_flags(REC->a & ~3, \"|\", { (1UL << 2), \"A\" }, { UNRESOLVED, \"B\" })",
  "\"%s\", __print_symbolic(REC->b % 7, { -1, \"C\" })",
  "\"%s %pS %llu\", __get_bitmask(blob), (void *)REC->a, (u64)REC->b * 3 - !REC->a",
};

static char *
dup_printed (const char *print_format, gint32 a, gint32 b)
{
  g_autoptr (WeftEventFormat) format = parse_with (print_format);
  g_autoptr (WeftEventPrinter) printer = weft_event_printer_new (format, 8);
  GString *out = g_string_new (NULL);
  gint32 payload[12] = { [2] = GINT32_TO_LE (a), GINT32_TO_LE (b), GINT32_TO_LE (0x04030201) };
  WeftKernel kernel;

  weft_kernel_init (&kernel);
  kernel.long_size = 8;
  weft_event_printer_append (printer, &kernel, (WeftText){ (const char *) payload, sizeof payload },
                             out);
  weft_kernel_clear (&kernel);
  return g_string_free (out, FALSE);
}

static void
test_formats_are_followed (void)
{
  static const struct
  {
    const char *format;
    gint32 a, b;
    const char *text;
  } cases[] = {
    { "\"%c|%d|%c\", REC->a, REC->b, REC->a", 'B', -7, "B|-7|B" },
    { "\"%d %d\", REC->a / 2, REC->b", -8, -1, "-4 -1" },
    { "\"%u %x\", REC->a, REC->a", -1, 0, "4294967295 ffffffff" },
    { "\"%d\", REC->a / REC->b", 9, 2, "4" },
    { "\"%d\", REC->a - REC->b - 1", 9, 2, "6" },
    { "\"%d\", REC->a + REC->b * 3", 9, 2, "15" },
    { "\"[%-4d|%04d]\", REC->a, REC->b", 9, 2, "[9   |0002]" },
    { "\"%s\", REC->a < 0 ? \"neg\" : \"pos\"", -1, 0, "neg" },
    { "\"%d\", REC->mac[REC->a]", 2, 0, "3" },
    { "\"%pM\", REC->mac", 0, 0, "01:02:03:04:00:00" },
    { "\"%s\", __print_hex(REC->mac, REC->a)", 2, 0, "01 02" },
    { "\"%s\", __print_flags(REC->a, \"|\", { 1, \"A\" }, { (1UL << 2), \"B\" })", 5, 0, "A|B" },
    { "\"%s\", __print_symbolic(REC->a, { 1, \"A\" }, { 2, \"B\" })", 2, 0, "B" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    weft_assert_text (dup_printed (cases[i].format, cases[i].a, cases[i].b), cases[i].text);
}

static void
test_other_formats_give_the_fields (void)
{
  static const char *const formats[] = {
    "\"%d\", REC->a / REC->b",
    "\"%d\", REC->a % 0",
    "\"%d\", REC->mac[6]",
    "\"%n\", REC->a",
    "\"%d %d\", REC->a",
    "\"%d\", REC->nothing",
    "\"%d\", some_function(REC->a)",
    "\"%d\", REC->a + UNRESOLVED",
    "\"open",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *text = dup_printed (formats[i], 5, 0);

      g_test_message ("%s gave %s", formats[i], text);
      g_assert_true (g_str_has_prefix (text, "a=5 b=0 "));
    }
}

/* Prints random records, some of them all zeros. */
static void
print_at_random (GRand *rand, const WeftEventFormat *format)
{
  g_autoptr (WeftEventPrinter) printer = weft_event_printer_new (format, 8);
  WeftKernel kernel;

  weft_kernel_init (&kernel);
  kernel.long_size = 8;
  for (gint32 round = 0; round < 4; round++)
    {
      g_autoptr (GString) out = g_string_new (NULL);
      char payload[2048];

      for (gsize i = 0; i < sizeof payload; i++)
        payload[i] = (char) (round == 3 ? g_rand_int (rand)
                                        : (guint32) g_rand_int_range (rand, 0, round * 3 + 1));
      weft_event_printer_append (printer, &kernel, (WeftText){ payload, sizeof payload }, out);
      g_assert_cmpuint (out->len, <, 1 << 20);
    }

  weft_kernel_clear (&kernel);
}

static void
test_mutated_formats_cannot_crash (void)
{
  static const char *const pieces[] = { "",       "0",        "/",         "%", "(",     ")", "*",
                                        "REC->a", "REC->mac", "REC->text", "[", "?",     ":", ",",
                                        "\"",     "-",        "{",         "}", " ",     "s", "p",
                                        "l",      "\\",       "<<",        "&", "(int)", "." };
  g_autoptr (GRand) rand = weft_test_rand_new ();

  for (guint round = 0; round < (g_test_thorough () ? 400000 : 4000); round++)
    {
      g_autoptr (GString) text = g_string_new (seed_formats[round % G_N_ELEMENTS (seed_formats)]);
      g_autoptr (WeftEventFormat) format = NULL;

      for (guint i = 0; i <= round % 3; i++)
        {
          gint32 at = g_rand_int_range (rand, 0, (gint32) text->len - 3);

          g_string_insert (g_string_erase (text, at, g_rand_int_range (rand, 0, 3)), at,
                           pieces[g_rand_int_range (rand, 0, G_N_ELEMENTS (pieces))]);
        }
      format = parse_with (text->str);

      if (g_test_verbose ())
        g_test_message ("%s", text->str);
      print_at_random (rand, format);
    }
}

static void
check_format_file (gconstpointer path)
{
  g_autoptr (GRand) rand = weft_test_rand_new ();
  g_autoptr (WeftEventFormat) format = NULL;
  g_autofree char *text = NULL;
  guint n_declared = 0;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  for (const char *p = text; (p = strstr (p + 1, "offset:")) != NULL;)
    n_declared++;
  format = weft_event_format_parse (weft_text_of (text), 8);
  g_assert_cmpuint (format->fields->len, ==, n_declared);
  if (strstr (path, "header_page") != NULL)
    return;

  g_assert_true (format->name != NULL && strstr (path, format->name) != NULL);
  g_assert_cmpint (format->id, >, 0);
  print_at_random (rand, format);
  if (g_str_equal (format->name, "sched_switch"))
    g_assert_cmpuint (weft_prev_states_parse (format->print_format, 0).preempted, >=, 256);
}

/* WEFT_FORMAT_FILES may name a folder of other kernels' format files. */
static void
add_format_files (const char *folder)
{
  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);

  g_assert_nonnull (files);
  for (const char *name; (name = g_dir_read_name (files)) != NULL;)
    {
      g_autofree char *test = g_strconcat ("/event-formats/files/", name, NULL);

      g_test_add_data_func_full (test, g_build_filename (folder, name, NULL), check_format_file,
                                 g_free);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  if (g_getenv ("WEFT_FORMAT_FILES") != NULL)
    add_format_files (g_getenv ("WEFT_FORMAT_FILES"));
  g_test_add_func ("/event-formats/types-are-inferred", test_types_are_inferred);
  g_test_add_func ("/event-formats/states-follow-the-print-format",
                   test_states_follow_the_print_format);
  g_test_add_func ("/event-formats/formats-are-followed", test_formats_are_followed);
  g_test_add_func ("/event-formats/other-formats-give-the-fields",
                   test_other_formats_give_the_fields);
  g_test_add_func ("/event-formats/mutated-formats-cannot-crash",
                   test_mutated_formats_cannot_crash);

  return g_test_run ();
}
