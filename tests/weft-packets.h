/* SPDX-License-Identifier: MIT */

/* Perfetto's packets as text. They give fields by their numbers, and share no table with the
 * reader. The caller frees what is returned. */

#pragma once

#include "export/weft-conversion.h"
#include "weft-test.h"

#define ALL WEFT_UNKNOWN

#define PACKET(fields) "1{10=1 " fields "} "
#define BUNDLE(fields) PACKET ("1{" fields "}")
#define KERNEL(time, tid, event) "2{1=" #time "us 2=" #tid " " event "} "
#define FULL_SWITCH(time, prev, state, next)                                                       \
  KERNEL (time, prev,                                                                              \
          "4{1='t" #prev "' 2=" #prev " 3=120 4=" #state " 5='t" #next "' 6=" #next " 7=120}")
#define RELEASE(release) PACKET ("45{1{1='Linux' 3='" release "'}}")
#define THREAD PACKET ("60{1=5 4{1=1 2=2 5='ui'}}")
#define TRACK_EVENT(time, fields) PACKET ("8=" #time "us 11{" fields "}")
#define INSTANT(fields, name) PACKET (fields " 11{9=3 11=5 23='" name "'}")
#define RUNNING                                                                                    \
  BUNDLE ("1=0 " FULL_SWITCH (5000000, 0, 0, 7) FULL_SWITCH (5900000, 7, 1, 0))                    \
  PACKET ("2{1{1=7 3='app'} 1{1=9 3='surfaceflinger'}}")
#define AT(time, fields) PACKET ("8=" #time "us " fields)

/* `1=7` is a number, `1=7us` a time, `1='a'` a string, `1{…}` a message, `1[7 8]` packed numbers
 * and `1:0.5` a double. `1~0.5` is a float, and `1#7` a number of fixed size. */
const char *weft_packets_put (GString *out, const char *text);
GString *weft_packets_build (const char *text);
WeftTrace *weft_packets_load_bytes (const GString *bytes);
WeftTrace *weft_packets_load (const char *text);
char *weft_test_dup_event (const WeftTrace *trace, guint64 index);
WeftTrace *weft_test_convert (WeftConversion *conversion);
void weft_packets_try_to_load (WeftText bytes);
/* Tries to load `bytes` with a random one at `index`, and puts the right one back. */
void weft_packets_try_wrong_byte (GString *bytes, gsize index, GRand *rand);
