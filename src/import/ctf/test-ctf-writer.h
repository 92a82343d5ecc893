/* SPDX-License-Identifier: MIT */

/* Writes small traces in LTTng's layout, for the tests. */

#pragma once

#include <gio/gio.h>

#define CTF_N_CPUS 2
/* Times are microseconds after 1 s, of which the clock's offset is this much. */
#define CTF_OFFSET_NS 400000000

typedef struct
{
  guint version; /* 1 or 2 */
  gboolean is_big_endian;
  gboolean is_aligned;
  gboolean has_metadata_packets;
  gboolean has_stacks;
  gboolean rotates; /* each packet has a file, and the names fall as the times rise */
  gboolean is_of_program;
  guint packet_events;     /* 0 for no limit */
  guint minor, patchlevel; /* of LTTng; 0 for 2.13 */
  const char *release;     /* may be NULL, as may the rest */
  const char *uuid;
  const char *clock_uuid;
  gint64 offset_error;
} CtfOptions;

typedef struct _CtfWriter CtfWriter;

/* `folder` is in the test's own. */
CtfWriter *ctf_writer_new (const char *folder, CtfOptions options);
/* Writes the files, and frees the writer. */
void ctf_writer_finish (CtfWriter *self);

/* `event` is like "name c:comm=t7 i:tid=7". A field is a (c)omm, a (s)tring, an (i)nt or a (l)ong.
 * The first event of a name declares it, and one with no fields is not declared at all. */
void ctf_writer_add (CtfWriter *self, guint cpu, gint64 time, const char *event);
/* Ends the CPU's packet, with so many more events discarded. Then leaves out `n_packets`. */
void ctf_writer_end_packet (CtfWriter *self, guint cpu, guint n_discarded, guint n_packets);

/* Makes the folders too. */
void ctf_write_file (const char *folder, const char *name, const char *data, gssize length);
