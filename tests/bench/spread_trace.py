"""Spread the pages of a version 6 trace.dat over more CPUs: spread_trace.py IN.dat CPUS OUT.dat

Each CPU's pages are cut into pieces that all start at the same time, so that every stream is live
at once. The threads' states make no sense afterwards; this is for timing the merge.
"""

import struct
import sys
from pathlib import Path

from tile_trace import read_layout, read_page, shifted


def spread(data: bytes, cpu_count: int) -> bytes:
    layout = read_layout(data)
    pieces_each = cpu_count // len(layout.cpus)
    streams = []
    for offset, size in layout.cpus:
        starts = range(offset, offset + size, layout.page_size)
        pages = [read_page(data, layout, at) for at in starts]
        for piece in range(pieces_each):
            part = pages[len(pages) * piece // pieces_each:len(pages) * (piece + 1) // pieces_each]
            shift = pages[0].first_time - part[0].first_time
            streams.append(b"".join(shifted(data, layout, part, shift)))

    header = bytearray(data[:layout.table_offset])
    struct.pack_into(layout.order + "I", header, layout.count_offset, len(streams))
    start = offset = layout.header_size + 16 * len(streams)
    for stream in streams:
        header += struct.pack(layout.order + "QQ", offset, len(stream))
        offset += len(stream)
    return bytes(header.ljust(start, b"\0")) + b"".join(streams)


if __name__ == "__main__":
    Path(sys.argv[3]).write_bytes(spread(Path(sys.argv[1]).read_bytes(), int(sys.argv[2])))
