"""Detecting and decoding, compared with the native peers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

import wasmhtml
from wasmhtml.detect import decode, detect

from ..detectors import get_detectors
from ..encoded_texts import Sample, read_public_samples, read_udhr_samples, sample_lines
from ..report import format_duration, format_ratio, print_table
from ..timing import compare_timings, import_peer

Job = Callable[[bytes], object]
_NATIVE = "wasmhtml", "chardetng-py", "turbohtml", "faust-cchardet"
_DECODED_ENCODINGS = (
    "utf-8 windows-1251 iso-8859-2 windows-874 gbk big5 shift_jis euc-jp euc-kr".split()
)


def _run_on_contents(job: Job, contents: Sequence[bytes]) -> None:
    for content in contents:
        job(content)


def _generate_rows(
    jobs: Mapping[str, Job], sets: Mapping[str, Sequence[Sample]]
) -> Iterator[list[str]]:
    for name, samples in sets.items():
        if contents := [sample.content for sample in samples]:
            runs = {name: partial(_run_on_contents, job, contents) for name, job in jobs.items()}
            wasmhtml_time, *baseline_times = compare_timings(runs).values()
            size = f"{sum(map(len, contents)) // len(contents):,}"
            yield [
                name,
                size,
                format_duration(wasmhtml_time / len(contents)),
                *(format_ratio(t / wasmhtml_time) for t in baseline_times),
            ]


def _generate_decoding_rows() -> Iterator[list[str]]:
    for label in _DECODED_ENCODINGS:
        content = b"".join(item.content for item in read_public_samples() if item.encoding == label)
        if content:
            codec = detect(content, allowed=label).encoding
            jobs = partial(decode, content, label), partial(content.decode, codec, "replace")
            wasmhtml_time, baseline_times = compare_timings(
                {"wasmhtml": jobs[0], "baseline": jobs[1]}
            ).values()
            yield [
                label,
                f"{len(content) / wasmhtml_time / 1e6:,.0f} MB/s",
                format_ratio(baseline_times / wasmhtml_time),
            ]


def run() -> None:
    sets = {
        "samples": read_public_samples(),
        "samples under 4 KB": [item for item in read_public_samples() if len(item.content) < 4096],
        "UDHR": read_udhr_samples(),
        "lines of the samples": list(sample_lines(read_public_samples())),
    }
    caption = "the mean time, and how many times longer each peer takes"
    jobs: dict[str, Job] = {name: job for name, job in get_detectors().items() if name in _NATIVE}
    print_table(
        f"`detect(data)`: {caption}", ["Input", "Mean bytes", *jobs], _generate_rows(jobs, sets)
    )

    jobs = {"wasmhtml": wasmhtml.parse}
    if turbohtml := import_peer("turbohtml"):
        jobs["turbohtml"] = partial(turbohtml.parse, positions=False, detect_encoding=True)
    title = f"`parse(data)` without a declaration: {caption}"
    print_table(
        title, ["Input", "Mean bytes", *jobs], _generate_rows(jobs, {"samples": sets["samples"]})
    )

    title = "`decode(data, label)`: the rate, and how many times longer Python's codec takes"
    print_table(title, ["Encoding", "wasmhtml", "bytes.decode"], _generate_decoding_rows())
