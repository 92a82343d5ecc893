/* SPDX-License-Identifier: MIT */

#include "query/sql/weft-database.h"

#include "base/weft-error.h"
#include "query/sql/weft-database-private.h"
#include "query/weft-event-registry.h"

#include <glib/gi18n.h>

/* How many of SQLite's instructions pass between two looks at the clock and the cancellable. */
#define CHECK_INTERVAL 2000
#define LONGEST_VALUE (4 << 20)
#define LONGEST_PATTERN 256

static int
authorize (void *data, int action, const char *first, const char *second, const char *schema,
           const char *view)
{
  if (((WeftDatabase *) data)->is_declaring || action == SQLITE_SELECT || action == SQLITE_READ
      || action == SQLITE_RECURSIVE)
    return SQLITE_OK;
  return action == SQLITE_FUNCTION && g_ascii_strcasecmp (second, "load_extension") != 0
                 && g_ascii_strcasecmp (second, "fts3_tokenizer") != 0
             ? SQLITE_OK
             : SQLITE_DENY;
}

static gboolean
is_overdue (const WeftDatabase *self)
{
  return self->deadline != 0 && g_get_monotonic_time () > self->deadline;
}

static int
should_stop (void *data)
{
  return g_cancellable_is_cancelled (((WeftDatabase *) data)->cancellable) || is_overdue (data);
}

/* A later module replaces an earlier one of the same name. */
static void
add_module (WeftDatabase *self, const char *name, const sqlite3_module *module,
            const WeftTable *table, const char *event)
{
  sqlite3_create_module_v2 (
      self->connection, name, module,
      g_memdup2 (&(WeftModuleData){ self, table, event }, sizeof (WeftModuleData)), g_free);
}

/* Whether the query has this name, with the same case, in a position where a table can be. */
static gboolean
names_table (const char *sql, const char *name)
{
  g_autofree char *escaped = g_regex_escape_string (name, -1);
  g_autofree char *pattern = g_strdup_printf ("(?i:\\bfrom|\\bjoin|,)\\s*[\"`[]?\\b%s\\b", escaped);

  return g_regex_match_simple (pattern, sql, 0, 0);
}

static gboolean
is_own_table (const char *name)
{
  WEFT_FOREACH (table, weft_table_list ())
    if (g_ascii_strcasecmp (name, table->name) == 0)
      return TRUE;
  for (const char *const *own =
           (const char *const[]){ "events", "incidents", "markers", "compare", "why", NULL };
       *own != NULL; own++)
    if (g_ascii_strcasecmp (name, *own) == 0)
      return TRUE;
  return FALSE;
}

/* SQLite ignores case. If the names of events differ only in case, the plain table name is bound
 * to the one that the query spells exactly. If it spells several, only their numbered tables
 * exist. */
static void
bind_case_variants (WeftDatabase *self, const char *sql)
{
  g_autoptr (GPtrArray) names = weft_list_event_table_names (self->trace);
  g_autoptr (GHashTable) spelled = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint type = 0; type < names->len; type++)
    {
      const char *word = weft_trace_get_event_type_name (self->trace, type);
      g_autofree char *lower = g_ascii_strdown (word, -1);

      if (g_str_equal (word, names->pdata[type]) || is_own_table (word))
        continue;
      if (names_table (sql, word) && g_hash_table_add (spelled, g_strdup (lower)))
        add_module (self, word, &weft_events_module, NULL, word);
      else if (names_table (sql, word) || !g_hash_table_contains (spelled, lower))
        sqlite3_create_module (self->connection, word, NULL, NULL);
    }
}

static void
add_modules (WeftDatabase *self)
{
  g_autoptr (GPtrArray) names = weft_list_event_table_names (self->trace);
  g_autoptr (WeftEventRegistry) registry = weft_event_registry_new ();

  sqlite3_drop_modules (self->connection, (const char *[]){ "json_each", "json_tree", NULL });
  for (guint type = 0; type < weft_trace_count_event_types (self->trace); type++)
    {
      const char *word = weft_trace_get_event_type_name (self->trace, type);
      const WeftEventTable *known = weft_event_registry_find (registry, word);
      g_autofree char *prefixed = g_strconcat ("event_", names->pdata[type], NULL);

      add_module (self, prefixed, &weft_events_module, NULL, word);
      add_module (self, names->pdata[type], &weft_events_module, NULL, word);
      if (known != NULL)
        add_module (self, known->name, &weft_events_module, NULL, word);
    }

  WEFT_FOREACH (table, weft_table_list ())
    {
      const sqlite3_module *module =
          table == &weft_runs_table ? &weft_runs_module : &weft_table_module;
      g_autofree char *plain = g_strdelimit (g_strdup (table->name), "-", '_');

      add_module (self, table->name, module, table, NULL);
      add_module (self, plain, module, table, NULL);
    }
  add_module (self, "events", &weft_events_module, NULL, NULL);
  add_module (self, "incidents", &weft_incidents_module, NULL, NULL);
  add_module (self, "markers", &weft_markers_module, NULL, NULL);
  add_module (self, "compare", &weft_comparison_module, NULL, NULL);
  add_module (self, "why", &weft_why_module, NULL, NULL);
}

static void
connect (WeftDatabase *self)
{
  sqlite3_open_v2 (":memory:", &self->connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL);
  sqlite3_db_config (self->connection, SQLITE_DBCONFIG_DEFENSIVE, TRUE, NULL);
  sqlite3_db_config (self->connection, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, FALSE, NULL);
  /* Otherwise SQLite would take a mistyped "column" for a string literal. */
  sqlite3_db_config (self->connection, SQLITE_DBCONFIG_DQS_DML, FALSE, NULL);
  sqlite3_limit (self->connection, SQLITE_LIMIT_ATTACHED, 0);
  /* One call of a function cannot be interrupted, so its input is kept small. */
  sqlite3_limit (self->connection, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
  sqlite3_limit (self->connection, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, LONGEST_PATTERN);
  sqlite3_progress_handler (self->connection, CHECK_INTERVAL, should_stop, self);
  add_modules (self);
  sqlite3_set_authorizer (self->connection, authorize, self);
}

WeftDatabase *
weft_database_new (WeftTrace *trace, const WeftDatabaseExtras *extras)
{
  WeftDatabase *self;

  g_return_val_if_fail (trace != NULL, NULL);

  self = g_atomic_rc_box_new (WeftDatabase);
  *self = (WeftDatabase){ weft_trace_ref (trace), .lock = PTHREAD_MUTEX_INITIALIZER };
  if (extras != NULL)
    self->extras.within = extras->within;
  if (extras != NULL && extras->markers != NULL)
    self->extras.markers = weft_markers_ref (extras->markers);
  if (extras != NULL && extras->comparison != NULL)
    self->extras.comparison = weft_table_model_ref (extras->comparison);
  return self;
}

static void
clear (gpointer data)
{
  WeftDatabase *self = data;

  sqlite3_close (self->connection);
  g_clear_pointer (&self->extras.markers, weft_markers_unref);
  g_clear_pointer (&self->extras.comparison, weft_table_model_unref);
  weft_trace_unref (self->trace);
}

void
weft_database_unref (WeftDatabase *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

/* SQLite gives the place of some errors, and for others only the name that is wrong. */
static WeftRange
find_place (const char *sql, const char *message, int offset)
{
  const char *name = g_str_has_prefix (message, "no such ") ? strstr (message, ": ") : NULL;
  const char *start = offset >= 0 && (gsize) offset <= strlen (sql) ? sql + offset
                      : name != NULL ? strcasestr (sql, name + strlen (": "))
                                     : NULL,
             *end;

  if (start == NULL && g_str_equal (message, "incomplete input"))
    start = g_utf8_find_prev_char (sql, weft_text_end (weft_text_trim_end (weft_text_of (sql))));
  if (start == NULL || *start == '\0')
    return (WeftRange){ 0 };

  end = start + strspn (start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.");
  return (WeftRange){ start - sql, (end > start ? end : g_utf8_next_char (start)) - sql };
}

static void
explain (WeftDatabase *self, WeftQuery *query, int status, GError **error)
{
  g_autofree char *message = g_utf8_make_valid (sqlite3_errmsg (self->connection), -1);

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error))
    return;
  if (is_overdue (self))
    weft_fail (error, WEFT_ERROR_LIMIT, _ ("The query was stopped after %s"),
               weft_format_duration (query->time_limit * WEFT_US, WEFT_CLOCK_NANOSECONDS).text);
  else if (status == SQLITE_AUTH || strstr (message, "not authorized") != NULL
           || strstr (message, "may not be modified") != NULL)
    weft_fail (error, WEFT_ERROR_USAGE, _ ("A query can only read the trace"));
  else
    {
      query->place = find_place (query->sql, message, sqlite3_error_offset (self->connection));
      weft_fail (error, WEFT_ERROR_USAGE, "%s", message);
    }
}

static gboolean
check_statement (WeftDatabase *self, WeftQuery *query, sqlite3_stmt *statement, const char *tail,
                 GError **error)
{
  sqlite3_stmt *second = NULL;
  gboolean is_alone =
      sqlite3_prepare_v2 (self->connection, tail, -1, &second, NULL) == SQLITE_OK && second == NULL;

  sqlite3_finalize (second);
  if (statement == NULL)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("The query is empty"));
  if (!sqlite3_stmt_readonly (statement) || sqlite3_column_count (statement) == 0)
    return weft_fail (error, WEFT_ERROR_USAGE, _ ("A query can only read the trace"));
  if (!is_alone)
    query->place =
        find_place (query->sql, "", (int) (tail + strspn (tail, " \t\r\n") - query->sql));
  return is_alone || weft_fail (error, WEFT_ERROR_USAGE, _ ("Give one statement at a time"));
}

WeftTableModel *
weft_database_run (WeftDatabase *self, WeftQuery *query, GCancellable *cancellable, GError **error)
{
  sqlite3_stmt *statement = NULL;
  WeftTableModel *model = NULL;
  GError *failure = NULL;
  const char *tail;
  int status;

  g_return_val_if_fail (self != NULL, NULL);
  g_return_val_if_fail (query != NULL && query->sql != NULL, NULL);
  g_return_val_if_fail (query->time_limit >= 0, NULL);
  g_return_val_if_fail (error == NULL || *error == NULL, NULL);

  pthread_mutex_lock (&self->lock);
  if (self->connection == NULL)
    connect (self);
  bind_case_variants (self, query->sql);
  self->cancellable = cancellable;
  self->deadline = query->time_limit > 0 ? g_get_monotonic_time () + query->time_limit : 0;

  status = sqlite3_prepare_v2 (self->connection, query->sql, -1, &statement, &tail);
  if (status == SQLITE_OK && check_statement (self, query, statement, tail, &failure))
    model = weft_result_model_new (self->trace, statement, &status, &failure);
  if (model == NULL && failure == NULL)
    explain (self, query, status, &failure);

  sqlite3_finalize (statement);
  pthread_mutex_unlock (&self->lock);
  weft_propagate_if_error (failure, error);
  return model;
}
