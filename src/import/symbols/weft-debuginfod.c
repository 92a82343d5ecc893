/* SPDX-License-Identifier: MIT */

#include "import/symbols/weft-debuginfod.h"

#include "base/weft-cancel.h"
#include "base/weft-error.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <gmodule.h>
#include <unistd.h>

/* Linking to it would load curl and its thirty libraries at every start. */
#define LIBRARY "libdebuginfod.so.1"

typedef struct debuginfod_client Client;
typedef int (*ProgressFunc) (Client *client, long done, long total);
typedef int (*FindFunc) (Client *client, const guchar *build_id, int length, char **path);

static struct
{
  Client *(*begin) (void);
  void (*end) (Client *client);
  void (*set_progress) (Client *client, ProgressFunc func);
  FindFunc find[2]; /* by WeftDownload */
} library;

struct _WeftDebuginfod
{
  Client *client;
  GCancellable *cancellable;
};

static gpointer
load_library (gpointer unused)
{
  GModule *module = g_module_open (LIBRARY, G_MODULE_BIND_LOCAL);
  gpointer *find = (gpointer *) library.find;

  if (module == NULL || !g_module_symbol (module, "debuginfod_begin", (gpointer *) &library.begin)
      || !g_module_symbol (module, "debuginfod_end", (gpointer *) &library.end)
      || !g_module_symbol (module, "debuginfod_set_progressfn", (gpointer *) &library.set_progress)
      || !g_module_symbol (module, "debuginfod_find_debuginfo", &find[WEFT_DOWNLOAD_DEBUG_FILE])
      || !g_module_symbol (module, "debuginfod_find_executable", &find[WEFT_DOWNLOAD_EXECUTABLE]))
    return NULL;
  return module;
}

static int
progress_cb (Client *client, long done, long total)
{
  return g_cancellable_is_cancelled (g_cancellable_get_current ());
}

WeftDebuginfod *
weft_debuginfod_new (GCancellable *cancellable, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const char *urls = g_getenv ("DEBUGINFOD_URLS");
  Client *client;

  if (urls == NULL || *urls == '\0')
    {
      weft_fail (error, WEFT_ERROR_USAGE, _ ("DEBUGINFOD_URLS names no server"));
      return NULL;
    }
  if (g_once (&once, load_library, NULL) == NULL || (client = library.begin ()) == NULL)
    {
      weft_fail (error, WEFT_ERROR_USAGE, _ ("%s is not installed"), LIBRARY);
      return NULL;
    }
  library.set_progress (client, progress_cb);
  return g_memdup2 (&(WeftDebuginfod){ client, cancellable }, sizeof (WeftDebuginfod));
}

void
weft_debuginfod_free (WeftDebuginfod *self)
{
  library.end (self->client);
  g_free (self);
}

char *
weft_debuginfod_fetch (WeftDebuginfod *self, WeftDownload kind, const char *build_id,
                       GError **error)
{
  WEFT_CANCEL_SCOPE (self->cancellable);
  char *path = NULL;
  /* A length of 0 says that the id is in hexadecimal. */
  int result = library.find[kind](self->client, (const guchar *) build_id, 0, &path);

  if (result >= 0)
    {
      close (result);
      return path;
    }
  if (result != -ENOENT)
    weft_fail (error, WEFT_ERROR_UNUSABLE, "%s", g_strerror (-result));
  return NULL;
}
