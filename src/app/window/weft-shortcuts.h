/* SPDX-License-Identifier: MIT */

/* Main thread only. The list is static; the caller frees what "dup" returns. */

#pragma once

#include <adwaita.h>

/* Every key, once: for binding it, and for the shortcuts window. */

typedef enum
{
  WEFT_KEYS_OF_APPLICATION, /* work wherever the focus is */
  WEFT_KEYS_OF_PAGE,        /* work anywhere in a page that is not taking text */
  WEFT_KEYS_OF_GRAPH,
  WEFT_KEYS_BOUND_ELSEWHERE,
} WeftKeyScope;

typedef struct
{
  const char *title; /* untranslated */
  const char *keys; /* accelerators separated by spaces; NULL if this is the heading of a section */
  const char *action; /* a detailed name */
  WeftKeyScope scope;
} WeftShortcut;

/* Ends with one that has no title. */
const WeftShortcut *weft_list_shortcuts (void);
/* The keys to display, without their duplicates on the keypad. */
char *weft_shortcut_dup_shown_keys (const WeftShortcut *self);

void weft_bind_application_keys (GtkApplication *application);
void weft_bind_widget_keys (GtkWidgetClass *widget_class, WeftKeyScope scope);
