/* SPDX-License-Identifier: MIT */

#include "timeline/weft-label-cache.h"

/* When this many have been laid out, those that were not used meanwhile are dropped. */
#define GENERATION_SIZE 2048
/* Cut text is shared between widths that differ by less than this. */
#define WIDTH_STEP 8
/* In bytes. More would not fit on a screen. */
#define LONGEST_LABEL 768

typedef struct
{
  const char *text;
  WeftFont font;
  int max_width;
} Key;

typedef struct
{
  Key key;
  WeftLaidOutText label;
  char text[];
} Entry;

struct _WeftLabelCache
{
  PangoContext *context;
  PangoFontDescription *fonts[WEFT_N_FONTS];
  GHashTable *recent;
  GHashTable *older;
  int scale;
};

static guint
hash_key (gconstpointer data)
{
  const Key *key = data;

  return g_str_hash (key->text) + (guint) key->max_width * 31 + key->font;
}

static gboolean
keys_equal (gconstpointer first, gconstpointer second)
{
  const Key *a = first, *b = second;

  return a->font == b->font && a->max_width == b->max_width && g_str_equal (a->text, b->text);
}

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  g_object_unref (entry->label.layout);
  g_clear_pointer (&entry->label.mask, cairo_surface_destroy);
  g_free (entry);
}

WeftLabelCache *
weft_label_cache_new (const char *family)
{
  WeftLabelCache *self = g_new0 (WeftLabelCache, 1);
  cairo_font_options_t *options = cairo_font_options_create ();

  self->context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options (self->context, options);
  cairo_font_options_destroy (options);

  for (WeftFont font = 0; font < WEFT_N_FONTS; font++)
    {
      self->fonts[font] = pango_font_description_new ();
      pango_font_description_set_family (self->fonts[font],
                                         family != NULL ? family : "Adwaita Sans, Cantarell, Sans");
      pango_font_description_set_absolute_size (
          self->fonts[font], (font == WEFT_FONT_SMALL ? 11.5 : 13) * PANGO_SCALE);
      pango_font_description_set_weight (
          self->fonts[font], font == WEFT_FONT_BOLD ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    }
  self->recent = g_hash_table_new_full (hash_key, keys_equal, entry_free, NULL);
  self->older = g_hash_table_new_full (hash_key, keys_equal, entry_free, NULL);
  return self;
}

void
weft_label_cache_free (WeftLabelCache *self)
{
  g_hash_table_unref (self->recent);
  g_hash_table_unref (self->older);
  for (WeftFont font = 0; font < WEFT_N_FONTS; font++)
    pango_font_description_free (self->fonts[font]);
  g_object_unref (self->context);
  g_free (self);
}

void
weft_label_cache_begin (WeftLabelCache *self, int scale)
{
  GHashTable *emptied = self->older;

  if (scale != self->scale)
    g_hash_table_remove_all (self->recent);
  else if (g_hash_table_size (self->recent) < GENERATION_SIZE)
    return;

  g_hash_table_remove_all (emptied);
  self->older = self->recent;
  self->recent = emptied;
  self->scale = scale;
}

static Entry *
lay_out (WeftLabelCache *self, const Key *key)
{
  gsize size = strlen (key->text) + 1;
  Entry *entry = g_malloc0 (sizeof *entry + size);
  PangoLayout *layout = pango_layout_new (self->context);

  entry->key = (Key){ memcpy (entry->text, key->text, size), key->font, key->max_width };
  entry->label.layout = layout;
  pango_layout_set_font_description (layout, self->fonts[key->font]);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_text (layout, key->text, -1);
  if (key->max_width != G_MAXINT)
    {
      pango_layout_set_width (layout, key->max_width * PANGO_SCALE);
      pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
    }
  pango_layout_get_pixel_size (layout, &entry->label.width, &entry->label.height);
  return entry;
}

static WeftLaidOutText *
look_up (WeftLabelCache *self, Key key)
{
  gpointer entry = g_hash_table_lookup (self->recent, &key);

  if (entry == NULL)
    {
      if (!g_hash_table_steal_extended (self->older, &key, &entry, NULL))
        entry = lay_out (self, &key);
      g_hash_table_add (self->recent, entry);
    }
  return &((Entry *) entry)->label;
}

WeftLaidOutText *
weft_label_cache_get (WeftLabelCache *self, const char *text, WeftFont font, int max_width)
{
  /* A name from a trace can be any length. */
  g_autofree char *start = strnlen (text, LONGEST_LABEL + 1) > LONGEST_LABEL
                               ? g_utf8_make_valid (text, LONGEST_LABEL)
                               : NULL;
  WeftLaidOutText *whole =
      look_up (self, (Key){ text = start != NULL ? start : text, font, G_MAXINT });

  return whole->width <= max_width
             ? whole
             : look_up (self, (Key){ text, font, max_width - max_width % WIDTH_STEP });
}

cairo_surface_t *
weft_label_cache_get_mask (WeftLabelCache *self, WeftLaidOutText *label)
{
  if (label->mask == NULL)
    {
      cairo_t *cr;

      label->mask = cairo_image_surface_create (CAIRO_FORMAT_A8, (label->width + 1) * self->scale,
                                                label->height * self->scale);
      cairo_surface_set_device_scale (label->mask, self->scale, self->scale);
      cr = cairo_create (label->mask);
      pango_cairo_show_layout (cr, label->layout);
      cairo_destroy (cr);
    }
  return label->mask;
}
