/* SPDX-License-Identifier: MIT */

/* Downloads of debug files, from a server that the test runs. */

#include "weft-test-program.h"

#include <fcntl.h>

/* A debuginfod on the loopback interface, which has only the program's debug file. */
typedef struct
{
  GSocketListener *listener;
  GCancellable *stop;
  GThread *thread;
  const char *file;
  GCancellable *victim; /* if there is one, a request cancels it and gets no answer */
  atomic_int n_requests;
} Server;

static void
answer (Server *self, GIOStream *connection)
{
  g_autofree char *body = NULL, *head = NULL;
  char request[4096] = "";
  gsize length = 0;

  g_input_stream_read (g_io_stream_get_input_stream (connection), request, sizeof request - 1,
                       self->stop, NULL);
  self->n_requests++;
  if (self->victim != NULL)
    {
      g_cancellable_cancel (self->victim);
      g_input_stream_read (g_io_stream_get_input_stream (connection), request, 1, self->stop, NULL);
      return;
    }
  if (g_str_has_prefix (request, "GET /buildid/" ID_HEX "/debuginfo "))
    g_assert_true (g_file_get_contents (self->file, &body, &length, NULL));
  head = g_strdup_printf ("HTTP/1.1 %s\r\nContent-Length: %zu\r\nConnection: close\r\n\r\n",
                          body != NULL ? "200 OK" : "404 Not Found", length);
  g_output_stream_write_all (g_io_stream_get_output_stream (connection), head, strlen (head), NULL,
                             NULL, NULL);
  g_output_stream_write_all (g_io_stream_get_output_stream (connection), body, length, NULL, NULL,
                             NULL);
}

static gpointer
serve (gpointer data)
{
  Server *self = data;

  for (GSocketConnection *connection;
       (connection = g_socket_listener_accept (self->listener, NULL, self->stop, NULL)) != NULL;)
    {
      answer (self, G_IO_STREAM (connection));
      g_object_unref (connection);
    }
  return NULL;
}

static void
server_start (Server *self)
{
  g_autoptr (GSocketAddress) any = g_inet_socket_address_new_from_string ("127.0.0.1", 0),
                             bound = NULL;
  g_autofree char *url = NULL;

  self->listener = g_socket_listener_new ();
  self->stop = g_cancellable_new ();
  self->file = in_folder ("debug");
  g_assert_true (g_socket_listener_add_address (self->listener, any, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
  url = g_strdup_printf ("http://127.0.0.1:%u",
                         g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound)));
  g_setenv ("DEBUGINFOD_URLS", url, TRUE);
  g_setenv ("DEBUGINFOD_CACHE_PATH", in_folder ("downloads"), TRUE);
  g_setenv ("no_proxy", "127.0.0.1", TRUE);
  self->thread = g_thread_new ("debuginfod", serve, self);
}

static void
server_stop (Server *self)
{
  g_cancellable_cancel (self->stop);
  g_thread_join (self->thread);
  g_object_unref (self->listener);
  g_object_unref (self->stop);
  g_unsetenv ("DEBUGINFOD_URLS");
}

static gboolean
is_downloaded (gboolean uses_debuginfod, GCancellable *cancellable)
{
  g_autoptr (WeftSymbolizer) symbolizer =
      weft_symbolizer_new (&(WeftSymbolOptions){ .uses_debuginfod = uses_debuginfod }, cancellable);

  return names_program (map_program (symbolizer, "/no/such/program", ID));
}

static void
test_debuginfod_is_used_only_if_asked (void)
{
  g_autoptr (WeftSymbolizer) symbolizer = NULL;
  Server server = { 0 };

  copy_program ();
  server_start (&server);
  g_assert_false (is_downloaded (FALSE, NULL));
  g_assert_cmpint (server.n_requests, ==, 0);
  g_assert_true (is_downloaded (TRUE, NULL));
  g_assert_cmpint (server.n_requests, >, 0);
  server_stop (&server);

  symbolizer = weft_symbolizer_new (&(WeftSymbolOptions){ .uses_debuginfod = TRUE }, NULL);
  g_assert_false (names_program (map_program (symbolizer, "/no/such/program", ID)));
  assert_described (symbolizer, "*DEBUGINFOD_URLS names no server\n");
}

static void
test_a_download_can_be_cancelled (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Server server = { .victim = cancellable };

  copy_program ();
  server_start (&server);
  g_test_timer_start ();
  g_assert_false (is_downloaded (TRUE, cancellable));
  /* libdebuginfod would wait for 90 s. */
  g_assert_cmpfloat (g_test_timer_elapsed (), <, 30);
  g_assert_cmpint (server.n_requests, ==, 1);
  server_stop (&server);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_unsetenv ("DEBUGINFOD_URLS");
  g_test_add_func ("/debuginfod/debuginfod-is-used-only-if-asked",
                   test_debuginfod_is_used_only_if_asked);
  g_test_add_func ("/debuginfod/a-download-can-be-cancelled", test_a_download_can_be_cancelled);
  return g_test_run ();
}
