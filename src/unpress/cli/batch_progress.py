"""Drives a batch from the command: the bar, a line for each failure and warning, and the closing summary."""

import time
from contextlib import ExitStack, closing
from typing import Final

from unpress.batch.cluster import ClusterExecutor
from unpress.batch.local import LocalExecutor
from unpress.batch.records import CONVERTED, FAILED, RECORDS_NAME, REMOVED, SKIPPED, BatchRecord
from unpress.batch.run import KEPT, UNCHANGED, BatchRun, open_run
from unpress.batch.settings import Settings
from unpress.batch.storage.folders import open_folder
from unpress.batch.storage.locations import without_passwords
from unpress.cli.console import ProgressBar, report
from unpress.model.errors import VisionError
from unpress.model.warnings import ConversionWarning
from unpress.runtime.processes.cpus import usable_cpus

MAX_LISTED_EXTENSIONS: Final = 12


def run_batch(
    inputs: list[str], settings: Settings, address: str | None, shard_size: int, quiet: bool
) -> int:
    started = time.monotonic()
    with ExitStack() as stack:
        cluster = None if address is None else _connect(address, settings, quiet, stack)
        run = stack.enter_context(open_run(inputs, settings))
        try:
            _convert(run, settings, cluster, shard_size, quiet)
        except KeyboardInterrupt:
            report("interrupted; run the same command again to resume")
            raise
    if not quiet:
        report(_summary(run, settings, time.monotonic() - started))
    return 1 if run.counts[FAILED] or (settings.options.strict and run.unsupported) else 0


def _connect(address: str, settings: Settings, quiet: bool, stack: ExitStack) -> ClusterExecutor:
    import logging

    stack.callback(logging.disable, logging.root.manager.disable)
    logging.disable(logging.ERROR)  # Dask logs a traceback of each failure that it also raises
    cluster = stack.enter_context(closing(ClusterExecutor(address, settings)))
    if not quiet and not cluster.thread_count():
        report(f"waiting for a worker to join {address}")
    return cluster


def _convert(
    run: BatchRun, settings: Settings, cluster: ClusterExecutor | None, shard_size: int, quiet: bool
) -> None:
    size = cluster.group_size(run.pending_count) if cluster and not settings.shards else shard_size
    workers_per_document = (settings.options.workers or usable_cpus()) if run.pending_count == 1 else 1
    with ExitStack() as stack:
        executor = cluster or stack.enter_context(closing(LocalExecutor(settings, workers_per_document)))
        bar = stack.enter_context(closing(ProgressBar("file")))
        if not quiet:
            bar(0, run.pending_count)
        for records in executor.convert(run.groups(size), bar.advance):
            run.add(records)
            for record in records:
                for line in _lines(record, quiet, settings.options.strict):
                    bar.clear()
                    report(line)
                if record.error is not None and record.error["code"] == VisionError.code:
                    raise VisionError("stopped, as every file would fail alike; run again to resume")


def _lines(record: BatchRecord, quiet: bool, strict: bool) -> list[str]:
    if record.error is not None and (record.status == FAILED or (strict and record.is_unsupported)):
        kept = " (its earlier output is kept)" if record.outdated else ""
        return [f"error[{record.error['code']}]: {record.source}: {record.error['detail']}{kept}"]
    warnings = [] if quiet else [ConversionWarning(**warning) for warning in record.warnings]
    return [f"warning[{warning.code}]: {record.source}: {warning}" for warning in warnings]


def _summary(run: BatchRun, settings: Settings, seconds: float) -> str:
    statuses = (CONVERTED, UNCHANGED, SKIPPED, FAILED, *([REMOVED] if run.counts[REMOVED] else []))
    parts = [", ".join(f"{run.counts[status]:,} {status}" for status in statuses) + f" in {seconds:.1f} s"]
    if run.counts[KEPT]:
        parts.append(f"earlier output kept for {run.counts[KEPT]:,}")
    if run.unsupported:
        commonest = run.unsupported.most_common(MAX_LISTED_EXTENSIONS)
        kinds = [
            f"{count:,} {f'.{ending}' if ending else 'without extension'}" for ending, count in commonest
        ]
        others = run.unsupported.total() - sum(count for _, count in commonest)
        parts.append("unsupported: " + ", ".join(kinds + [f"{others:,} others"] * bool(others)))
    records = without_passwords(open_folder(settings.output).location(RECORDS_NAME))
    return "; ".join([*parts, f"records in {records}"])
