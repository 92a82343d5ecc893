/* SPDX-License-Identifier: MIT */

#include "import/ctf/weft-ctf-rereader.h"

#include "base/weft-error.h"
#include "model/weft-field-list.h"

#include <glib/gi18n.h>
#include <pthread.h>

/* Events are mostly read in the order of time, so each file keeps its place, up to this many. */
#define N_CURSORS 256

struct _WeftCtfRereader
{
  const WeftCtfSession *session;
  pthread_mutex_t lock;
  WeftCtfCursor cursors[N_CURSORS];
  GArray **packets; /* for each file, the offsets of its packets as far as they were needed */
  WeftStateCache states;
  GString *name, *value;
  WeftFieldList *printed;
};

/* One pass over an event's fields. */
typedef struct
{
  WeftCtfRereader *rereader;
  const WeftCtfCursor *cursor;
  const WeftFieldVisitor *visitor;
  gboolean wants_extras; /* and then only those */
  gboolean has_extras;
  WeftText message;
} Visit;

WeftCtfRereader *
weft_ctf_rereader_new (const WeftCtfSession *session)
{
  WeftCtfRereader *self = g_new0 (WeftCtfRereader, 1);

  self->session = session;
  pthread_mutex_init (&self->lock, NULL);
  self->packets = g_new0 (GArray *, session->files->len);
  self->name = g_string_new (NULL);
  self->value = g_string_new (NULL);
  self->printed = weft_field_list_new ();
  return self;
}

void
weft_ctf_rereader_free (WeftCtfRereader *self)
{
  for (guint i = 0; i < N_CURSORS; i++)
    weft_ctf_cursor_clear (&self->cursors[i]);
  for (guint i = 0; i < self->session->files->len; i++)
    g_clear_pointer (&self->packets[i], g_array_unref);
  g_free (self->packets);
  weft_state_cache_clear (&self->states);
  g_string_free (self->name, TRUE);
  g_string_free (self->value, TRUE);
  weft_field_list_free (self->printed);
  pthread_mutex_destroy (&self->lock);
  g_free (self);
}

typedef struct
{
  guint64 start, end;
} Extent;

static int
compare_with_extent (const void *offset, const void *extent)
{
  const Extent *range = extent;

  return *(const guint64 *) offset < range->start ? -1 : *(const guint64 *) offset >= range->end;
}

static int
compare_with_file (const void *offset, const void *data)
{
  const WeftCtfFile *file = data;

  return compare_with_extent (offset, &(Extent){ file->start, file->end });
}

/* Fields are aligned from the start of their packet, and may refer to its context. */
static gboolean
enter_packet_of (GArray *packets, WeftCtfCursor *cursor, const WeftCtfFile *file, guint64 offset)
{
  guint64 next =
      packets->len > 0 ? g_array_index (packets, Extent, packets->len - 1).end : file->start;
  const Extent *found;

  for (; next <= offset && weft_ctf_cursor_find_packet (cursor, file, next);
       next = cursor->packet.next)
    g_array_append_vals (packets, &(Extent){ cursor->packet.start, cursor->packet.next }, 1);
  found = packets->len > 0
              ? bsearch (&offset, packets->data, packets->len, sizeof (Extent), compare_with_extent)
              : NULL;
  return found != NULL && weft_ctf_cursor_find_packet (cursor, file, found->start);
}

static const WeftCtfCursor *
find_event (WeftCtfRereader *self, guint64 place, GError **error)
{
  const GArray *files = self->session->files;
  guint64 offset = place / 8;
  const WeftCtfFile *file =
      bsearch (&offset, files->data, files->len, sizeof (WeftCtfFile), compare_with_file);
  gsize index = file != NULL ? (gsize) (file - (const WeftCtfFile *) files->data) : 0;
  WeftCtfCursor *cursor = &self->cursors[index % N_CURSORS];

  if (cursor->store == NULL)
    weft_ctf_cursor_init (cursor, self->session->store, self->session->n_slots);
  if (self->packets[index] == NULL)
    self->packets[index] = g_array_new (FALSE, FALSE, sizeof (Extent));

  if (file != NULL
      && ((offset >= cursor->packet.start && offset < cursor->packet.next)
          || enter_packet_of (self->packets[index], cursor, file, offset)))
    {
      weft_ctf_cursor_seek (cursor, place);
      if (weft_ctf_cursor_read_event (cursor) == WEFT_CTF_AT_EVENT)
        return cursor;
    }
  if (weft_propagate_if_error (g_steal_pointer (&cursor->error), error))
    weft_fail (error, WEFT_ERROR_CHANGED, _ ("The file has changed since it was opened"));
  return NULL;
}

static WeftText
get_string (const WeftCtfOperation *field, WeftCtfValue value, GString *buffer)
{
  gsize unit = field->bits / 8;
  g_autofree char *encoding = NULL, *converted = NULL;
  gsize length = 0;

  if (field->type->kind == WEFT_CTF_BLOB)
    for (guint64 i = 0; i < value.number; i++)
      g_string_append_printf (buffer, "%02x", (guchar) value.data[i]);
  else if (unit == 1)
    return weft_ctf_value_get_text (value);
  else
    {
      while (length + unit <= value.number && memcmp (value.data + length, "\0\0\0", unit) != 0)
        length += unit;
      encoding = g_strdup_printf ("UTF-%u%s", field->bits, field->is_big_endian ? "BE" : "LE");
      converted = g_convert (value.data, (gssize) length, "UTF-8", encoding, NULL, NULL, NULL);
      g_string_append (buffer, converted != NULL ? converted : "\xef\xbf\xbd");
    }
  return weft_text_of_string (buffer);
}

static WeftField
type_real (WeftText name, guint bits, guint64 number)
{
  union
  {
    guint32 bits;
    float real;
  } narrow = { (guint32) number };
  union
  {
    guint64 bits;
    double real;
  } wide = { number };
  double real = bits == 32 ? narrow.real : wide.real;
  WeftField field = { name, .number = weft_number_of_real (real) };

  if (bits != 32 && bits != 64)
    return weft_field_of_integer (name, number, WEFT_NOTATION_HEXADECIMAL);
  if (field.number.type == WEFT_NUMBER_NONE)
    field.text = weft_text_of (real > 0 ? "inf" : real < 0 ? "-inf" : "nan");
  return field;
}

static WeftText
find_label (const GArray *ranges, guint64 number)
{
  for (guint i = 0; ranges != NULL && i < ranges->len; i++)
    {
      const WeftCtfRange *range = &g_array_index (ranges, WeftCtfRange, i);

      if (weft_ctf_range_has (range->low, range->high, number))
        return weft_text_of (range->label);
    }
  return (WeftText){ 0 };
}

static WeftField
type_integer (const Visit *self, WeftText name, const WeftCtfOperation *field, guint64 number)
{
  WeftField typed = weft_field_of_integer (
      name, weft_ctf_translate_number (field, number),
      field->type->is_hexadecimal || field->meaning == WEFT_CTF_ADDRESS ? WEFT_NOTATION_HEXADECIMAL
      : field->is_signed                                                ? WEFT_NOTATION_SIGNED
                                                                        : WEFT_NOTATION_UNSIGNED);
  WeftText letters = { 0 };

  if (field->meaning == WEFT_CTF_LABELLED)
    typed.text = find_label (field->type->ranges, number);
  else if (field->meaning == WEFT_CTF_TASK_STATE)
    letters = weft_ctf_dialect_spell_state (&self->cursor->packet.file->trace->dialect,
                                            &self->rereader->states, number);
  else if (field->meaning == WEFT_CTF_BLOCK_FLAGS)
    {
      weft_ctf_append_block_flags (self->rereader->value, number);
      letters = weft_text_of_string (self->rereader->value);
    }
  return letters.data != NULL ? (WeftField){ name, letters } : typed;
}

/* An element is "name3", and one of an array in an array is "name3_0". */
static WeftText
name_field (GString *buffer, const WeftCtfOperation *field, const WeftCtfLoop *loops, guint n_loops)
{
  if (n_loops == 0)
    return weft_text_of (field->name);
  g_string_assign (buffer, field->name);
  for (guint i = 0; i < n_loops; i++)
    g_string_append_printf (buffer, "%s%" G_GUINT64_FORMAT, i > 0 ? "_" : "", loops[i].index);
  return weft_text_of_string (buffer);
}

static void
give_field_cb (const WeftCtfOperation *field, WeftCtfValue value, const WeftCtfLoop *loops,
               guint n_loops, gpointer data)
{
  Visit *self = data;
  GString *buffer = g_string_truncate (self->rereader->value, 0);
  WeftField typed;

  self->has_extras |= field->is_extra;
  if (field->is_extra != self->wants_extras)
    return;
  typed = (WeftField){ name_field (self->rereader->name, field, loops, n_loops) };
  if (field->code == WEFT_CTF_LOOP)
    {
      if (field->type->element->kind < WEFT_CTF_STRUCT && n_loops == 0)
        weft_field_visitor_end_array (self->visitor, typed.name, (guint) value.number);
      return;
    }

  if (field->code >= WEFT_CTF_READ_STRING)
    typed.text = get_string (field, value, buffer);
  else if (field->type->kind == WEFT_CTF_REAL)
    typed = type_real (typed.name, field->bits, value.number);
  else
    typed = type_integer (self, typed.name, field, value.number);
  if (field->meaning == WEFT_CTF_MESSAGE && field->code >= WEFT_CTF_READ_STRING && field->bits == 8
      && field->type->kind != WEFT_CTF_BLOB)
    {
      typed.text.length -= weft_text_has_suffix (typed.text, "\n");
      self->message = typed.text;
    }

  /* A real or an unsigned long may be no number in another event. */
  typed.is_declared = self->cursor->event->is_flat && field->type->kind != WEFT_CTF_REAL
                      && (field->is_signed || field->bits < 64);
  self->visitor->field (&typed, self->visitor->data);
}

static void
append_text (WeftCtfRereader *self, const WeftCtfCursor *cursor, GString *out)
{
  WeftFieldVisitor visitor = { weft_field_list_add, .data = weft_field_list_empty (self->printed) };
  Visit visit = { self, cursor, &visitor };
  WeftText text;

  weft_ctf_cursor_visit (cursor, give_field_cb, &visit);
  text = visit.message.data != NULL ? visit.message
                                    : weft_field_list_print (self->printed, self->value);
  g_string_append_len (out, text.data, (gssize) text.length);
}

/* The event's own fields come before its contexts. */
static void
visit_fields (WeftCtfRereader *self, const WeftCtfCursor *cursor, const WeftFieldVisitor *visitor)
{
  Visit visit = { self, cursor, visitor };

  weft_ctf_cursor_visit (cursor, give_field_cb, &visit);
  if ((visit.wants_extras = visit.has_extras))
    weft_ctf_cursor_visit (cursor, give_field_cb, &visit);
}

gboolean
weft_ctf_rereader_read (WeftCtfRereader *self, const WeftEvent *event,
                        const WeftEventRequest *request, GError **error)
{
  const WeftCtfCursor *cursor;

  pthread_mutex_lock (&self->lock);
  cursor = find_event (self, event->place, error);
  if (cursor != NULL && request->text != NULL)
    append_text (self, cursor, request->text);
  if (cursor != NULL && request->fields != NULL)
    visit_fields (self, cursor, request->fields);
  pthread_mutex_unlock (&self->lock);
  return cursor != NULL;
}
