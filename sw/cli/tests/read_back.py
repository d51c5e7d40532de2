"""Prints what Python's JSON parser, Perfetto's schema or CTF's layout finds on standard input."""

import importlib
import json
import struct
import sys
from collections import defaultdict
from typing import Any


def read_json() -> None:
    print("cycle,source,channel,class,id,payload")
    for event in map(json.loads, sys.stdin):
        fields = [event[key] for key in ("cycle", "source", "channel", "class", "id")]
        print(*fields, " ".join(f"{word:08x}" for word in event["payload"]), sep=",")


def read_rows() -> None:
    for row in map(json.loads, sys.stdin):
        print(*("" if value is None else value for value in row.values()), sep=",")


def read_ctf_packets() -> None:
    """The count of discarded events in each packet, none of which may be empty."""
    header = struct.Struct("<I6Q")
    while start := sys.stdin.buffer.read(header.size):
        *_, bits, discarded = header.unpack(start)
        assert sys.stdin.buffer.read(bits // 8 - header.size), "a packet has no event"
        print(discarded)


def perfetto_schema() -> Any:
    return importlib.import_module("perfetto.protos.perfetto.trace.perfetto_trace_pb2")


def read_slices() -> None:
    """Pairs ends as Perfetto does, and prints name, begin and end in cycles of 10 ns."""
    schema = perfetto_schema()
    stacks: dict[int, list[tuple[str, int]]] = defaultdict(list)
    packets = schema.Trace.FromString(sys.stdin.buffer.read()).packet
    for packet in sorted(packets, key=lambda packet: packet.timestamp):
        event = packet.track_event
        stack = stacks[event.track_uuid]
        if event.type == schema.TrackEvent.TYPE_SLICE_BEGIN:
            stack.append((event.name, packet.timestamp // 10))
            assert len(stack) <= 512, "Perfetto would not close this slice"
        elif event.type == schema.TrackEvent.TYPE_SLICE_END:
            print(*stack.pop(), packet.timestamp // 10, sep=",")
    assert not any(stacks.values()), "a slice is left open"


def read_perfetto() -> None:
    schema = perfetto_schema()
    trace = schema.Trace.FromString(sys.stdin.buffer.read())
    size = trace.ByteSize()
    trace.DiscardUnknownFields()
    assert trace.ByteSize() == size, "a field is not in the schema"
    tracks = {}
    for packet in trace.packet:
        assert packet.trusted_packet_sequence_id
        if packet.HasField("track_descriptor"):
            track = packet.track_descriptor
            assert track.uuid not in tracks
            assert not track.parent_uuid or track.parent_uuid in tracks
            tracks[track.uuid] = track
            continue
        event = packet.track_event
        track = tracks[event.track_uuid]
        kind = schema.TrackEvent.Type.Name(event.type)
        assert track.HasField("counter") == (kind == "TYPE_COUNTER")
        print(kind, packet.timestamp, track.name, event.name or event.double_counter_value, sep="|")
        if event.debug_annotations and event.debug_annotations[0].name.endswith("cycle"):
            cycle, number, *words = (argument.uint_value for argument in event.debug_annotations)
            print(f"event {cycle},{number}," + " ".join(f"{word:08x}" for word in words))


READERS = {
    "json": read_json,
    "rows": read_rows,
    "ctf_packets": read_ctf_packets,
    "slices": read_slices,
    "perfetto": read_perfetto,
}
READERS[sys.argv[1]]()
