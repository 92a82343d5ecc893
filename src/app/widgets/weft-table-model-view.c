/* SPDX-License-Identifier: MIT */

#include "app/widgets/weft-table-model-view.h"

#include "app/weft-compat.h"
#include "app/widgets/weft-lazy-list.h"
#include "app/widgets/weft-table-cells.h"
#include "config.h"
#include "document/weft-refresher.h"

#include <glib/gi18n.h>

/* The WeftTableCells of a column's factory. */
#define CELLS "weft-cells"
#define MAX_KEPT_ROWS 4096
/* GTK holds a list's height in an int. */
#define PAGE_ROWS 25000000

typedef struct
{
  WeftSubject subject;
  WeftTone tone;
  GStrv cells;
} Row;

typedef struct
{
  WeftTableModel *model;
  guint64 first_row;
  GHashTable *rows; /* by position */
} Job;

struct _WeftTableModelView
{
  AdwBin parent_instance;

  GtkColumnView *column_view;
  GtkWidget *pager;
  GtkLabel *page_label;

  WeftRefresher reader;
  WeftLazyList *list;
  GtkSingleSelection *selection;
  GtkColumnViewColumn *sort_column;
  WeftTableModel *model;
  guint64 first_row; /* of the page, from which positions count */
  GHashTable *rows;  /* that have been read, by position */
  GHashTable *cells; /* the WeftTableCells of each bound GtkListItem */
  gboolean selection_is_news;
  gboolean selection_wants_focus;
  guint scroll_tick;
};

G_DEFINE_FINAL_TYPE (WeftTableModelView, weft_table_model_view, ADW_TYPE_BIN)

static guint row_selected_signal;
static guint row_activated_signal;
static guint sort_changed_signal;

static void
row_free (gpointer row)
{
  g_strfreev (((Row *) row)->cells);
  g_free (row);
}

static const Row *
find_row (WeftTableModelView *self, guint position)
{
  return g_hash_table_lookup (self->rows, GUINT_TO_POINTER (position));
}

static gboolean
fill_cell (WeftTableModelView *self, GtkListItem *item, WeftTableCells *column)
{
  const Row *row = find_row (self, gtk_list_item_get_position (item));

  weft_table_cells_fill (column, gtk_list_item_get_child (item),
                         row != NULL ? row->cells[column->index] : NULL,
                         row != NULL ? row->tone : WEFT_TONE_NONE);
  return row != NULL;
}

static void
announce_selection (WeftTableModelView *self)
{
  const Row *row = find_row (self, gtk_single_selection_get_selected (self->selection));

  if (row == NULL || !self->selection_is_news)
    return;
  self->selection_is_news = FALSE;
  g_signal_emit (self, row_selected_signal, 0, &row->subject);
}

static gpointer
prepare (gpointer owner)
{
  WeftTableModelView *self = owner;
  g_autoptr (GHashTable) wanted = g_hash_table_new_full (NULL, NULL, NULL, row_free);
  GHashTableIter iter;
  gpointer item;

  if (g_hash_table_size (self->rows) > MAX_KEPT_ROWS)
    g_hash_table_remove_all (self->rows);

  for (g_hash_table_iter_init (&iter, self->cells); g_hash_table_iter_next (&iter, &item, NULL);)
    if (gtk_list_item_get_position (item) < g_list_model_get_n_items (G_LIST_MODEL (self->list))
        && find_row (self, gtk_list_item_get_position (item)) == NULL)
      g_hash_table_insert (wanted, GUINT_TO_POINTER (gtk_list_item_get_position (item)),
                           g_new0 (Row, 1));

  if (g_hash_table_size (wanted) == 0)
    return NULL;
  return g_memdup2 (
      &(Job){ weft_table_model_ref (self->model), self->first_row, g_steal_pointer (&wanted) },
      sizeof (Job));
}

static void
read_row_cb (gpointer position, gpointer value, gpointer data)
{
  const Job *job = data;
  const WeftTableModel *model = job->model;
  g_auto (WeftCursor) cursor = { &model->table, model->trace,
                                 .position = job->first_row + GPOINTER_TO_UINT (position) };
  g_autofree WeftCell *cells = g_new0 (WeftCell, model->table.n_columns);
  Row *row = value;

  weft_cursor_next (&cursor, cells);
  row->subject = cursor.subject;
  row->tone = cursor.tone;
  row->cells = g_new0 (char *, model->table.n_columns + 1);
  for (guint i = 0; i < model->table.n_columns; i++)
    row->cells[i] = weft_dup_cell_text (&model->table, cells, i, model->trace);

  /* What could not be read from the file must not look like an empty field. */
  if (cursor.error != NULL)
    {
      g_free (row->cells[model->table.n_columns - 1]);
      row->cells[model->table.n_columns - 1] = g_strdup (cursor.error->message);
    }
}

static void
work (gpointer data, GCancellable *cancellable)
{
  g_hash_table_foreach (((Job *) data)->rows, read_row_cb, data);
}

static void
apply (gpointer owner, gpointer data, gboolean outdated)
{
  WeftTableModelView *self = owner;
  GHashTableIter iter;
  gpointer key, value;

  for (g_hash_table_iter_init (&iter, ((Job *) data)->rows);
       g_hash_table_iter_next (&iter, &key, &value); g_hash_table_iter_steal (&iter))
    g_hash_table_insert (self->rows, key, value);
  for (g_hash_table_iter_init (&iter, self->cells); g_hash_table_iter_next (&iter, &key, &value);)
    fill_cell (self, key, value);
  announce_selection (self);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_hash_table_unref (job->rows);
  weft_table_model_unref (job->model);
  g_free (job);
}

static void
setup_cell_cb (GObject *factory, GtkListItem *item)
{
  gtk_list_item_set_child (item, weft_table_cells_new_cell (g_object_get_data (factory, CELLS)));
}

static void
bind_cell_cb (WeftTableModelView *self, GtkListItem *item, GObject *factory)
{
  WeftTableCells *column = g_object_get_data (factory, CELLS);

  g_hash_table_insert (self->cells, item, column);
  if (!fill_cell (self, item, column))
    weft_refresher_queue (&self->reader);
}

static void
unbind_cell_cb (WeftTableModelView *self, GtkListItem *item)
{
  g_hash_table_remove (self->cells, item);
}

static const WeftTableCells *
get_cells (GtkColumnViewColumn *column)
{
  return g_object_get_data (G_OBJECT (gtk_column_view_column_get_factory (column)), CELLS);
}

static void
add_column (WeftTableModelView *self, const WeftTableColumn *about, const WeftTableCells *cells,
            const char *sort_column)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  g_autofree char *title = weft_shorten (
      g_strdup (about->title == about->name ? about->name : _ (about->title)), WEFT_LONGEST_LINE);
  g_autoptr (GtkColumnViewColumn) column = gtk_column_view_column_new (title, factory);
  g_autoptr (GtkSorter) sorter = sort_column != NULL ? weft_column_sorter_new (column) : NULL;
  gboolean has_numbers = weft_table_cells_are_numbers (cells);

  g_object_set_data_full (G_OBJECT (factory), CELLS, g_memdup2 (cells, sizeof *cells), g_free);
  g_signal_connect (factory, "setup", G_CALLBACK (setup_cell_cb), NULL);
  g_signal_connect_swapped (factory, "bind", G_CALLBACK (bind_cell_cb), self);
  g_signal_connect_swapped (factory, "unbind", G_CALLBACK (unbind_cell_cb), self);

  gtk_column_view_column_set_sorter (column, sorter);
  gtk_column_view_column_set_resizable (column, TRUE);
  gtk_column_view_column_set_expand (column, cells->is_last && !has_numbers);
  gtk_column_view_append_column (self->column_view, column);
  weft_column_view_style_last_title (self->column_view, has_numbers,
                                     about->help != NULL ? _ (about->help) : NULL);
  if (g_strcmp0 (about->name, sort_column) == 0)
    gtk_column_view_sort_by_column (self->column_view, column, GTK_SORT_DESCENDING);
}

/* The indices of the table's columns, as they stand on screen. */
static GArray *
arrange_columns (const WeftTable *table)
{
  GArray *order = g_array_new (FALSE, FALSE, sizeof (guint));
  guint past_text = 0;

  for (guint i = 0; i < table->n_columns; i++)
    {
      const WeftTableColumn *about = &table->columns[i];

      if (about->title == NULL)
        continue;
      if (about->flags & WEFT_COLUMN_COMES_SECOND && order->len > 0)
        {
          g_array_insert_val (order, 1, i);
          past_text += past_text > 0;
        }
      else if (about->leads && past_text > 0)
        g_array_insert_val (order, past_text++, i);
      else
        g_array_append_val (order, i);
      if (past_text == 0 && about->type == WEFT_CELL_TEXT)
        past_text = order->len;
    }
  return order;
}

void
weft_table_model_view_set_columns (WeftTableModelView *self, const WeftTable *table,
                                   const char *sort_column)
{
  GListModel *columns;
  g_autoptr (GArray) order = NULL;

  g_return_if_fail (WEFT_IS_TABLE_MODEL_VIEW (self));
  g_return_if_fail (table != NULL);

  columns = gtk_column_view_get_columns (self->column_view);
  weft_table_model_view_set_model (self, NULL);
  while (g_list_model_get_n_items (columns) > 0)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (columns, 0);

      gtk_column_view_remove_column (self->column_view, column);
    }
  order = arrange_columns (table);
  for (guint i = 0; i < order->len; i++)
    {
      guint index = g_array_index (order, guint, i);
      const WeftTableColumn *about = &table->columns[index];

      add_column (self, about,
                  &(WeftTableCells){ index, about->type, about->flags, i + 1 == order->len },
                  sort_column);
    }
}

guint
weft_table_model_view_get_sort (WeftTableModelView *self, gboolean *descending)
{
  GtkSortType direction;
  GtkColumnViewColumn *column;

  g_return_val_if_fail (WEFT_IS_TABLE_MODEL_VIEW (self), 0);

  column = weft_column_view_get_sort (self->column_view, &direction);
  *descending = direction == GTK_SORT_DESCENDING;
  return column != NULL ? get_cells (column)->index : WEFT_UNSORTED;
}

/* People look for the largest amounts. */
static gboolean
sorts_descending_first (const WeftTableCells *cells)
{
  return weft_table_cells_are_numbers (cells) && cells->type != WEFT_CELL_ID
         && cells->type != WEFT_CELL_TIME;
}

static void
sort_changed_cb (WeftTableModelView *self)
{
  GtkSortType direction;
  GtkColumnViewColumn *column = weft_column_view_get_sort (self->column_view, &direction);
  gboolean is_new = column != NULL && column != self->sort_column;

  self->sort_column = column;
  if (is_new && direction == GTK_SORT_ASCENDING && sorts_descending_first (get_cells (column)))
    gtk_column_view_sort_by_column (self->column_view, column, GTK_SORT_DESCENDING);
  else
    g_signal_emit (self, sort_changed_signal, 0);
}

static void
show_page_of (WeftTableModelView *self, guint64 row)
{
  guint64 total = self->model != NULL ? self->model->n_rows : 0;
  guint64 first = row - row % PAGE_ROWS, end = MIN (first + PAGE_ROWS, total);
  g_autofree char *words =
      g_strdup_printf (_ ("Rows %s to %s of %s"), weft_format_count (first + 1).text,
                       weft_format_count (end).text, weft_format_count (total).text);

  weft_lazy_list_reset (self->list, 0);
  weft_refresher_stop (&self->reader);
  g_hash_table_remove_all (self->rows);
  self->first_row = first;
  weft_lazy_list_reset (self->list, (guint) (end - first));

  gtk_widget_set_visible (self->pager, total > PAGE_ROWS);
  gtk_label_set_text (self->page_label, words);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "model.first", total > PAGE_ROWS);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "model.earlier", first > 0);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "model.later", end < total);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "model.last", total > PAGE_ROWS);
}

void
weft_table_model_view_set_model (WeftTableModelView *self, WeftTableModel *model)
{
  WeftTableModel *old;

  g_return_if_fail (WEFT_IS_TABLE_MODEL_VIEW (self));

  old = self->model;
  weft_lazy_list_reset (self->list, 0);
  self->model = model != NULL ? weft_table_model_ref (model) : NULL;
  show_page_of (self, 0);
  g_clear_pointer (&old, weft_table_model_unref);
}

WeftTableModel *
weft_table_model_view_get_model (WeftTableModelView *self)
{
  g_return_val_if_fail (WEFT_IS_TABLE_MODEL_VIEW (self), NULL);

  return self->model;
}

static void
selected_cb (WeftTableModelView *self)
{
  self->selection_is_news = TRUE;
  announce_selection (self);
}

/* The focused row was removed when the page changed. */
static void
focus_selection (WeftTableModelView *self)
{
  GHashTableIter iter;
  gpointer item;

  for (g_hash_table_iter_init (&iter, self->cells); g_hash_table_iter_next (&iter, &item, NULL);)
    if (gtk_list_item_get_position (item) == gtk_single_selection_get_selected (self->selection))
      {
        GtkWidget *cell = gtk_widget_get_parent (gtk_list_item_get_child (item));

        gtk_widget_grab_focus (gtk_widget_get_parent (cell));
        break;
      }
}

/* A row that is out of sight goes to the top, since a list is read downwards from it. */
static void
scroll_to_row (WeftTableModelView *self, guint row)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->column_view));
  double height = gtk_adjustment_get_upper (adjustment)
                  / g_list_model_get_n_items (G_LIST_MODEL (self->selection));
  double y = row * height - gtk_adjustment_get_value (adjustment);

  if (y >= gtk_adjustment_get_page_size (adjustment))
    gtk_adjustment_set_value (adjustment, row * height);
  weft_column_view_scroll_to (self->column_view, row);
}

/* A list that has not been laid out with its present rows would scroll to nowhere. */
static gboolean
scroll_to_selection_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer first_frame)
{
  WeftTableModelView *self = WEFT_TABLE_MODEL_VIEW (widget);

  if (gdk_frame_clock_get_frame_counter (clock) <= *(gint64 *) first_frame + 1)
    return G_SOURCE_CONTINUE;
  self->scroll_tick = 0;
  if (gtk_single_selection_get_selected (self->selection) != GTK_INVALID_LIST_POSITION)
    scroll_to_row (self, gtk_single_selection_get_selected (self->selection));
  if (self->selection_wants_focus)
    focus_selection (self);
  self->selection_wants_focus = FALSE;
  return G_SOURCE_REMOVE;
}

void
weft_table_model_view_go_to_row (WeftTableModelView *self, guint64 row)
{
  g_return_if_fail (WEFT_IS_TABLE_MODEL_VIEW (self));

  if (self->model == NULL || self->model->n_rows == 0)
    return;

  row = MIN (row, self->model->n_rows - 1);
  if (row - row % PAGE_ROWS != self->first_row)
    show_page_of (self, row);
  g_signal_handlers_block_by_func (self->selection, selected_cb, self);
  gtk_single_selection_set_selected (self->selection, (guint) (row - self->first_row));
  g_signal_handlers_unblock_by_func (self->selection, selected_cb, self);
  self->selection_is_news = FALSE;
  if (self->scroll_tick == 0 && gtk_widget_get_realized (GTK_WIDGET (self)))
    {
      gint64 frame =
          gdk_frame_clock_get_frame_counter (gtk_widget_get_frame_clock (GTK_WIDGET (self)));

      self->scroll_tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_to_selection_cb,
                                                        g_memdup2 (&frame, sizeof frame), g_free);
    }
}

static void
turn_page_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftTableModelView *self = WEFT_TABLE_MODEL_VIEW (widget);

  self->selection_wants_focus |=
      (gtk_widget_get_state_flags (GTK_WIDGET (self->column_view)) & GTK_STATE_FLAG_FOCUS_WITHIN)
      != 0;
  weft_table_model_view_go_to_row (
      self, g_str_equal (action, "model.first")     ? 0
            : g_str_equal (action, "model.earlier") ? self->first_row - 1
            : g_str_equal (action, "model.later")   ? self->first_row + PAGE_ROWS
                                                    : G_MAXUINT64);
  selected_cb (self);
}

static void
activate_cb (WeftTableModelView *self, guint position)
{
  const Row *row = find_row (self, position);

  if (row != NULL)
    g_signal_emit (self, row_activated_signal, 0, &row->subject);
}

static void
weft_table_model_view_dispose (GObject *object)
{
  WeftTableModelView *self = WEFT_TABLE_MODEL_VIEW (object);

  if (self->list != NULL)
    {
      g_signal_handlers_disconnect_by_data (gtk_column_view_get_sorter (self->column_view), self);
      weft_table_model_view_set_model (self, NULL);
    }
  g_clear_object (&self->list);
  g_clear_object (&self->selection);

  G_OBJECT_CLASS (weft_table_model_view_parent_class)->dispose (object);
}

static void
weft_table_model_view_finalize (GObject *object)
{
  g_hash_table_unref (WEFT_TABLE_MODEL_VIEW (object)->rows);
  g_hash_table_unref (WEFT_TABLE_MODEL_VIEW (object)->cells);

  G_OBJECT_CLASS (weft_table_model_view_parent_class)->finalize (object);
}

static void
weft_table_model_view_class_init (WeftTableModelViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weft_table_model_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = weft_table_model_view_finalize;

  row_selected_signal = g_signal_new ("row-selected", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST,
                                      0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  row_activated_signal =
      g_signal_new ("row-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  sort_changed_signal = g_signal_new ("sort-changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST,
                                      0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_install_action (widget_class, "model.first", NULL, turn_page_cb);
  gtk_widget_class_install_action (widget_class, "model.earlier", NULL, turn_page_cb);
  gtk_widget_class_install_action (widget_class, "model.later", NULL, turn_page_cb);
  gtk_widget_class_install_action (widget_class, "model.last", NULL, turn_page_cb);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WEFT_RESOURCE_PATH "/weft-table-model-view.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftTableModelView, column_view);
  gtk_widget_class_bind_template_child (widget_class, WeftTableModelView, pager);
  gtk_widget_class_bind_template_child (widget_class, WeftTableModelView, page_label);
  gtk_widget_class_bind_template_callback (widget_class, activate_cb);
}

static void
weft_table_model_view_init (WeftTableModelView *self)
{
  static const WeftRefresherFuncs funcs = { prepare, work, apply, job_free };

  weft_refresher_init (&self->reader, &funcs, self);
  self->rows = g_hash_table_new_full (NULL, NULL, NULL, row_free);
  self->cells = g_hash_table_new (NULL, NULL);
  self->list = weft_lazy_list_new ();
  self->selection =
      g_object_new (GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "model", self->list, NULL);

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_column_view_set_model (self->column_view, GTK_SELECTION_MODEL (self->selection));
  g_signal_connect_object (self->selection, "notify::selected", G_CALLBACK (selected_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->column_view), "changed",
                            G_CALLBACK (sort_changed_cb), self);
}
