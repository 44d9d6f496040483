"""The error rate of each detector, and the calibration of wasmhtml's confidence."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

from wasmhtml.detect import detect

from ..detectors import get_detectors, is_correct
from ..encoded_texts import (
    Sample,
    corrupt_samples,
    read_public_samples,
    read_udhr_samples,
    sample_lines,
)
from ..report import print_table

_CONFIDENCE_BANDS = 0, 0.5, 0.7, 0.85, 0.95, 0.99, 1.01


def _load_sets() -> dict[str, list[Sample]]:
    sets = {}
    for source, samples in {"samples": read_public_samples(), "UDHR": read_udhr_samples()}.items():
        if samples:
            sets[f"{source}: files"] = samples
            sets[f"{source}: lines"] = list(sample_lines(samples))
            sets[f"{source}: damaged files"] = list(corrupt_samples(samples))
    return sets


def _generate_calibration_rows(samples: list[Sample]) -> Iterator[list[object]]:
    matches = [(detect(sample.content), sample) for sample in samples]
    for low, high in pairwise(_CONFIDENCE_BANDS):
        if band := [(match, sample) for match, sample in matches if low <= match.confidence < high]:
            mean_confidence = fmean(match.confidence for match, _ in band)
            accuracy = fmean(is_correct(sample, match.name) for match, sample in band)
            yield [
                f"{low} to {min(high, 1)}",
                len(band),
                f"{mean_confidence:.1%}",
                f"{accuracy:.1%}",
            ]


def run() -> None:
    candidates, sets = get_detectors(), _load_sets()
    rows = (
        [name, len(samples)]
        + [
            f"{fmean(not is_correct(sample, detector(sample.content)) for sample in samples):.1%}"
            for detector in candidates.values()
        ]
        for name, samples in sets.items()
    )
    print_table("Detections that decode incorrectly", ["Set", "Count", *candidates], rows)
    all_samples = [sample for samples in sets.values() for sample in samples]
    header = ["Confidence", "Count", "Mean confidence", "Accuracy"]
    print_table("Accuracy by confidence", header, _generate_calibration_rows(all_samples))
