/* SPDX-License-Identifier: MIT */

#include "import/common/weft-payload.h"

#define MAX_STEPS 10
#define MAX_SHAPES 8
/* Bounds the search for where a name ends. The kernel's own names have 15 bytes. */
#define LONGEST_NAME 256

#define PREV                                                                                       \
  "prev_comm={prev_comm} prev_pid={#prev_pid} prev_prio={#prev_prio} prev_state={:prev_state}"
#define NEXT "next_comm={next_comm} next_pid={#next_pid} next_prio={#next_prio}"
#define SHORT_PREV "{prev_comm}:{#prev_pid} [{#prev_prio}]"
#define SHORT_NEXT "{next_comm}:{#next_pid} [{#next_prio}]"
#define TASK "comm={comm} pid={#pid} prio={#prio}"
#define SHORT_TASK "{comm}:{#pid} [{#prio}]"
#define WAKEUP                                                                                     \
  TASK " target_cpu={#target_cpu}", TASK " success={#success} target_cpu={#target_cpu}",           \
      TASK " success={#success} cpu={#target_cpu}", SHORT_TASK " CPU:{#target_cpu}",               \
      SHORT_TASK "{} CPU:{#target_cpu}", "task " SHORT_TASK "{}"

#define PERF_IDS(name) "({#tgid}:{#" name "}):({#parent_tgid}:{#parent_pid})"
#define HWLAT "#{_seqnum}inner/outer(us):{_duration}/{_outer_duration}ts:{_timestamp}"

/* {name} is any text, {:name} a word, {#name} a number, {%name} one in bare hexadecimal, and
 * {_name} a column that is padded with spaces. The kernel's own shape comes first, then those of
 * trace-cmd, perf, old kernels and the wakeup tracers. */
static const char *const shape_texts[WEFT_N_RECORD_KINDS][MAX_SHAPES] = {
  [WEFT_RECORD_SWITCH] = {
    PREV " ==> " NEXT,
    PREV " " NEXT,
    PREV " ==> " NEXT " {}",
    "task " SHORT_PREV " ({prev_state}) ==> " SHORT_NEXT,
    SHORT_PREV " {:prev_state} ==> " SHORT_NEXT,
    SHORT_PREV " {:prev_state} ==> " SHORT_NEXT " Latency: {}",
    "{_prev_pid}:{_prev_prio}:{_prev_state}==> [{#next_cpu}]{_next_pid}:{_next_prio}:{_next_state}{next_comm}",
  },
  [WEFT_RECORD_PERF_SWITCH] = {
    "{direction} next pid/tid:{_next_prev_pid}/{_next_prev_tid}",
    "{direction} prev pid/tid:{_next_prev_pid}/{_next_prev_tid}",
    "{direction}",
  },
  [WEFT_RECORD_WAKING] = { WAKEUP },
  [WEFT_RECORD_WAKEUP] = { WAKEUP, "{_waker_pid}:{_waker_prio}:{_waker_state}+ [{#target_cpu}]{_pid}:{_prio}:{_state}{comm}" },
  [WEFT_RECORD_WAKEUP_NEW] = { WAKEUP },
  [WEFT_RECORD_MIGRATE] = { TASK " orig_cpu={#orig_cpu} dest_cpu={#dest_cpu}", "task " SHORT_TASK " from: {#orig_cpu}  to: {#dest_cpu}" },
  [WEFT_RECORD_NEW_TASK] = {
    "pid={#pid} comm={comm} clone_flags=0x{%clone_flags} oom_score_adj={#oom_score_adj}",
    "pid={#pid} comm={comm} clone_flags={%clone_flags} oom_score_adj={#oom_score_adj}",
  },
  [WEFT_RECORD_FORK] = { "comm={comm} pid={#pid} child_comm={child_comm} child_pid={#child_pid}", "parent {comm}:{#pid}  child  {child_comm}:{#child_pid}", PERF_IDS ("child_pid") },
  [WEFT_RECORD_RENAME] = {
    "pid={#pid} oldcomm={oldcomm} newcomm={newcomm} oom_score_adj={#oom_score_adj}",
    "oldcomm={oldcomm} newcomm={newcomm} oom_score_adj={#oom_score_adj}",
    "exec: {newcomm}:{#tgid}/{#pid}",
    "{newcomm}:{#tgid}/{#pid}",
  },
  [WEFT_RECORD_EXEC] = { "filename={filename} pid={#pid} old_pid={#old_pid}" },
  [WEFT_RECORD_EXIT] = { TASK, TASK " group_dead={:group_dead}", "task " SHORT_TASK, PERF_IDS ("pid") },
  [WEFT_RECORD_FREE] = { TASK, "task " SHORT_TASK },
  [WEFT_RECORD_IRQ_ENTRY] = { "irq={#irq} name={name}", "irq={#irq} handler={name}" },
  [WEFT_RECORD_IRQ_EXIT] = { "irq={#irq} ret={:ret}", "irq={#irq} return={:ret}" },
  [WEFT_RECORD_SOFTIRQ_ENTRY] = { "vec={#vec} [action={action}]", "vec={#vec}", "softirq={#vec} action={action}" },
  [WEFT_RECORD_BLOCKED_REASON] = { "pid={#pid} iowait={#iowait} caller={:caller}" },
  [WEFT_RECORD_FREQUENCY] = { "state={#state} cpu_id={#cpu_id}" },
  [WEFT_RECORD_IDLE] = { "state={#state} cpu_id={#cpu_id}" },
  [WEFT_RECORD_WORK_START] = { "work struct {work}: function {function}", "work={:work} function={function}" },
};

/* The samples of the latency tracers, which no decoder reads, with the names in their format files.
 */
static const struct
{
  const char *event;
  const char *texts[MAX_SHAPES];
} tracer_shapes[] = {
  { "timerlat", { "#{_seqnum}context{_context}timer_latency{_timer_latency}ns" } },
  { "osnoise",
    { "{_runtime}{_noise}{_available}{_max_sample}{_hw_count}{_nmi_count}{_irq_count}{_softirq_"
      "count}{_thread_count}" } },
  { "hwlat",
    { HWLAT "count:{_count}nmi-total:{_nmi_total_ts}nmi-count:{_nmi_count}",
      HWLAT "count:{_count}nmi-count:{_nmi_count}", HWLAT "count:{_count}",
      HWLAT "nmi-total:{_nmi_total_ts}nmi-count:{_nmi_count}", HWLAT "nmi-count:{_nmi_count}",
      HWLAT } },
};

typedef enum
{
  SLOT_END,
  SLOT_TEXT,
  SLOT_WORD = ':',
  SLOT_NUMBER = '#',
  SLOT_HEX = '%',
  SLOT_COLUMN = '_',
} Slot;

/* Literal text, then a value. */
typedef struct
{
  WeftText literal;
  WeftText name;
  Slot slot;
  guint offset;       /* in the record; 0 if no decoder wants the value */
  gboolean is_number; /* in the record */
} Step;

struct _WeftShapes
{
  guint n_shapes;
  gboolean lacks_fields[MAX_SHAPES]; /* it leaves some of the record's unset */
  Step shapes[MAX_SHAPES][MAX_STEPS];
};

/* Returns how many of the record's fields it sets. */
static guint
compile (WeftText text, WeftRecordKind kind, Step *step)
{
  for (guint n_bound = 0;; step++)
    {
      const WeftRecordField *field;
      WeftText name;

      step->literal = weft_text_split (&text, '{');
      if (text.length == 0)
        return n_bound;

      name = weft_text_split (&text, '}');
      step->slot =
          name.length > 0 && !g_ascii_isalpha (name.data[0]) ? (Slot) name.data[0] : SLOT_TEXT;
      step->name = weft_text_after (name, step->slot != SLOT_TEXT);
      if ((field = weft_record_kind_find_field (kind, step->name)) != NULL)
        {
          step->offset = field->offset;
          step->is_number = field->type == WEFT_FIELD_NUMBER;
          n_bound++;
        }
    }
}

WeftShapes *
weft_shapes_new (const char *event)
{
  WeftRecordKind kind = weft_record_kind_for_event (event);
  const char *const *texts = shape_texts[kind];
  WeftShapes *self;

  for (gsize i = 0; i < G_N_ELEMENTS (tracer_shapes); i++)
    if (g_str_equal (event, tracer_shapes[i].event))
      texts = tracer_shapes[i].texts;
  if (texts[0] == NULL)
    return NULL;

  self = g_new0 (WeftShapes, 1);
  for (guint i = 0; i < MAX_SHAPES && texts[i] != NULL; i++, self->n_shapes++)
    self->lacks_fields[i] =
        weft_record_kind_get_fields (kind)[compile (weft_text_of (texts[i]), kind, self->shapes[i])]
            .name
        != NULL;
  return self;
}

void
weft_shapes_free (WeftShapes *self)
{
  g_free (self);
}

static inline gboolean
starts_with (const char *p, const char *end, WeftText literal)
{
  return (gsize) (end - p) >= literal.length && weft_bytes_equal (p, literal.data, literal.length);
}

/* Receives the values of a match. */
typedef struct
{
  WeftRecord *record;
  WeftText values[MAX_STEPS]; /* as printed */
  const Step *first;
} Match;

static gboolean match (const Step *step, const char *p, const char *end, Match *found);

/* Where the next step's literal comes next, or NULL. */
static inline const char *
find_literal (const Step *next, const char *p, const char *start, const char *end)
{
  char first = next->literal.data[0];

  while ((p = weft_scan_bytes (p, end, FALSE, first, first, first)) < end
         && p - start < LONGEST_NAME)
    if (starts_with (p++, end, next->literal))
      return p - 1;
  return NULL;
}

/* The text is the shortest after which the rest of the shape matches. */
static inline gboolean
match_text (const Step *step, const char *start, const char *end, Match *found)
{
  const Step *next = step + 1;
  const char *p = next->literal.length > 0 ? find_literal (next, start, start, end) : end;

  while (next->literal.length > 0 && p != NULL && !match (next, p, end, found))
    p = find_literal (next, p + 1, start, end);
  if (p == NULL)
    return FALSE;

  found->values[step - found->first] = weft_text_between (start, p);
  if (step->offset != 0)
    *weft_record_text (found->record, step->offset) = weft_text_between (start, p);
  return TRUE;
}

/* Returns where the padding after it ends, or NULL. */
static const char *
match_column (const Step *step, const char *start, const char *end, Match *found)
{
  const char *p = start = weft_skip_spaces (start, end);
  WeftText value;

  while (p < end && *p != ' ' && *p != ':' && *p != '/')
    p++;
  value = found->values[step - found->first] = weft_text_between (start, p);
  if (step->is_number)
    *weft_record_number (found->record, step->offset) = weft_text_to_number (value);
  else if (step->offset != 0)
    *weft_record_text (found->record, step->offset) = value;
  return value.length > 0 ? weft_skip_spaces (p, end) : NULL;
}

static gboolean
match (const Step *step, const char *p, const char *end, Match *found)
{
  for (; starts_with (p, end, step->literal); step++)
    {
      const char *start = p + step->literal.length;
      gint64 number;

      if (step->slot == SLOT_END)
        return weft_skip_spaces (start, end) == end;
      if (step->slot == SLOT_TEXT)
        return match_text (step, start, end, found);

      if (G_UNLIKELY (step->slot == SLOT_COLUMN))
        {
          if ((p = match_column (step, start, end, found)) == NULL)
            return FALSE;
          continue;
        }
      if (step->slot == SLOT_WORD)
        {
          for (p = start; p < end && *p != ' '; p++)
            ;
          if (step->offset != 0)
            *weft_record_text (found->record, step->offset) = weft_text_between (start, p);
        }
      else
        {
          p = step->slot == SLOT_NUMBER ? weft_scan_number (start, end, &number)
                                        : weft_scan_hex (start, end, &number);
          if (p == NULL)
            return FALSE;
          if (step->offset != 0)
            *weft_record_number (found->record, step->offset) = number;
        }
      found->values[step - found->first] = weft_text_between (start, p);
    }
  return FALSE;
}

/* As match(), but it takes each text to end where it first can, and keeps only what the record
 * wants. It fails for a name that looks like further fields. */
static inline gboolean
match_quickly (const Step *step, const char *p, const char *end, WeftRecord *record)
{
  for (gboolean is_there = starts_with (p, end, step->literal); is_there; step++)
    {
      const char *start = p + step->literal.length;
      gint64 number;

      if (step->slot == SLOT_NUMBER)
        {
          if ((p = weft_scan_number (start, end, &number)) == NULL)
            return FALSE;
          if (step->offset != 0)
            *weft_record_number (record, step->offset) = number;
          is_there = starts_with (p, end, step[1].literal);
          continue;
        }

      if (step->slot == SLOT_WORD)
        is_there = starts_with (p = weft_scan_bytes (start, end, FALSE, ' ', ' ', ' '), end,
                                step[1].literal);
      else if (step->slot == SLOT_TEXT && step[1].literal.length > 0)
        is_there = (p = find_literal (step + 1, start, start, end)) != NULL;
      else
        return step->slot == SLOT_END && start == end;
      if (is_there && step->offset != 0)
        *weft_record_text (record, step->offset) = weft_text_between (start, p);
    }
  return FALSE;
}

gboolean
weft_shapes_match (const WeftShapes *self, WeftText payload, WeftRecord *record)
{
  Match found;

  if (!self->lacks_fields[0]
      && match_quickly (self->shapes[0], payload.data, weft_text_end (payload), record))
    return TRUE;

  found.record = record;
  for (guint i = 0; i < self->n_shapes; i++)
    {
      if (self->lacks_fields[i])
        weft_record_clear_fields (record);
      found.first = self->shapes[i];
      if (match (found.first, payload.data, weft_text_end (payload), &found))
        return TRUE;
    }
  return FALSE;
}

static void
list_value (const Step *step, WeftText value, WeftFieldFunc func, gpointer data)
{
  g_autofree char *hex =
      step->slot == SLOT_HEX ? g_strdup_printf ("0x%.*s", (int) value.length, value.data) : NULL;
  WeftText key;

  if (step->name.length > 0)
    func (step->name, hex != NULL ? weft_text_of (hex) : value, data);
  else
    for (WeftText rest = value; weft_payload_take_field (&rest, &key, &value);)
      func (key, value, data);
}

gboolean
weft_shapes_list_fields (const WeftShapes *self, WeftText payload, WeftFieldFunc func,
                         gpointer data)
{
  WeftRecord unused;
  Match found = { .record = &unused };

  for (guint i = 0; i < self->n_shapes; i++)
    {
      found.first = self->shapes[i];
      if (!match (found.first, payload.data, weft_text_end (payload), &found))
        continue;
      for (const Step *step = found.first; step->slot != SLOT_END; step++)
        list_value (step, found.values[step - found.first], func, data);
      return TRUE;
    }
  return FALSE;
}

typedef struct
{
  const Step *steps;
  WeftText values[MAX_STEPS];
  GString *others; /* the fields that the kernel's shape has no place for */
} KernelForm;

static void
place_field_cb (WeftText name, WeftText value, gpointer data)
{
  KernelForm *self = data;
  const Step *step = self->steps;

  while (step->slot != SLOT_END && !weft_text_equal (step->name, name))
    step++;
  if (step->slot == SLOT_HEX)
    weft_text_take (&value, "0x");
  if (step->slot != SLOT_END)
    self->values[step - self->steps] = value;
  else
    g_string_append_printf (self->others, " %.*s=%.*s", (int) name.length, name.data,
                            (int) value.length, value.data);
}

/* Kernels differ in the last fields, so any shape that begins like the first is some kernel's. */
static gboolean
is_kernel_form (const WeftShapes *self, WeftText payload)
{
  WeftRecord unused;
  Match found = { .record = &unused };

  for (guint i = 0; i < self->n_shapes; i++)
    if (weft_text_equal (self->shapes[i][0].literal, self->shapes[0][0].literal)
        && match (found.first = self->shapes[i], payload.data, weft_text_end (payload), &found))
      return TRUE;
  return FALSE;
}

gboolean
weft_shapes_append_kernel_form (const WeftShapes *self, WeftText payload, GString *out)
{
  g_autoptr (GString) others = NULL;
  KernelForm respelling = { self->shapes[0] };
  const Step *step, *steps = respelling.steps;
  WeftText key, value;

  if (is_kernel_form (self, payload))
    return FALSE;

  respelling.others = others = g_string_new (NULL);
  if (!weft_shapes_list_fields (self, payload, place_field_cb, &respelling))
    while (weft_payload_take_field (&payload, &key, &value))
      place_field_cb (key, value, &respelling);

  for (step = steps; step->slot != SLOT_END; step++)
    if (respelling.values[step - steps].data == NULL)
      return FALSE;
  /* Further fields would read as a part of a text at the end. */
  if (others->len > 0 && step[-1].slot == SLOT_TEXT)
    return FALSE;

  for (const Step *next = steps; next <= step; next++)
    g_string_append_len (
        g_string_append_len (out, next->literal.data, (gssize) next->literal.length),
        respelling.values[next - steps].data, (gssize) respelling.values[next - steps].length);
  g_string_append (out, others->str);
  return TRUE;
}

/* The "=" of a word that is "key=", or NULL. */
static const char *
find_key_end (const char *word, const char *end)
{
  const char *p = word;

  while (p < end && (g_ascii_isalnum (*p) || *p == '_'))
    p++;
  return p > word && p < end && *p == '=' ? p : NULL;
}

gboolean
weft_payload_starts_with_field (WeftText payload)
{
  return find_key_end (payload.data, weft_text_end (payload)) != NULL;
}

static const char *
find_key (const char *p, const char *end)
{
  while (p < end && find_key_end (p, end) == NULL)
    {
      while (p < end && *p != ' ')
        p++;
      p = weft_skip_spaces (p, end);
    }
  return p;
}

/* The tracefs option `fields` prints each number twice: "0xffffffff (-1)". The second has the sign,
 * but an address is better left as the first. */
static WeftText
drop_repeated_number (WeftText value)
{
  WeftText rest = value, hex = weft_text_split (&rest, ' ');
  gint64 number;

  if (!weft_text_has_prefix (hex, "0x") || !weft_text_take (&rest, "(")
      || !weft_text_has_suffix (rest, ")"))
    return value;
  rest.length--;
  if ((number = weft_text_to_number (rest)) == WEFT_UNKNOWN)
    return value;
  return number >= G_MININT32 ? rest : hex;
}

gboolean
weft_payload_take_field (WeftText *rest, WeftText *key, WeftText *value)
{
  const char *end = weft_text_end (*rest);
  const char *start = find_key (rest->data, end);
  const char *equals = find_key_end (start, end);

  if (equals == NULL)
    return FALSE;

  *key = weft_text_between (start, equals);
  *rest = weft_text_between (find_key (equals, end), end);
  *value = weft_text_trim (weft_text_between (equals + 1, rest->data));
  if (weft_text_has_suffix (*value, " ==>"))
    value->length -= strlen (" ==>");
  *value = drop_repeated_number (*value);
  return TRUE;
}

gboolean
weft_payload_bind (WeftText payload, WeftRecord *record)
{
  WeftText key, value;

  weft_record_clear_fields (record);
  while (weft_payload_take_field (&payload, &key, &value))
    {
      const WeftRecordField *field = weft_record_kind_find_field (record->kind, key);

      if (field == NULL)
        continue;
      if (field->type != WEFT_FIELD_NUMBER)
        *weft_record_text (record, field->offset) = value;
      else
        *weft_record_number (record, field->offset) =
            weft_text_to_number (weft_text_split (&value, ' '));
    }

  return weft_record_is_complete (record);
}
