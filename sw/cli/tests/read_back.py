"""Prints what Python's JSON parser, or Perfetto's own schema, reads on standard input."""

import importlib
import json
import sys


def read_json() -> None:
    print("cycle,source,channel,class,id,payload")
    for event in map(json.loads, sys.stdin):
        fields = [event[key] for key in ("cycle", "source", "channel", "class", "id")]
        print(*fields, " ".join(f"{word:08x}" for word in event["payload"]), sep=",")


def read_perfetto() -> None:
    schema = importlib.import_module("perfetto.protos.perfetto.trace.perfetto_trace_pb2")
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


{"json": read_json, "perfetto": read_perfetto}[sys.argv[1]]()
