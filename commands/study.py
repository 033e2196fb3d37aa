"""`animarium study`: carry out a study file, or finish the study in a folder."""

import sys
from argparse import Namespace
from pathlib import Path

from animarium.commands.arguments import trusted
from animarium.commands.output import progress, resumable
from animarium.core import workers
from animarium.core.errors import InputError
from animarium.core.files import place
from animarium.model.folders import PLAN_FILE
from animarium.model.stored_setup import trusting
from animarium.studies.folder import Study, open_study
from animarium.studies.plan import make_plan
from animarium.studies.report import REPORT, Section, sum_up, write_report

_MAX_PRINTED = 30


def main(args: Namespace) -> None:
    named = trusted(args)
    if (args.file / PLAN_FILE).is_file():
        folder, plan = args.file, None
        if args.out and args.out.resolve() != folder.resolve():
            raise InputError(f"the study in {folder} can only be finished there: leave out --out")
    else:
        folder, plan = args.out or Path("runs", args.file.stem), make_plan(args.file, named)
    with open_study(folder, plan, named) as study, resumable(_again(study, args.scheduler)):
        section = finish(study, args.workers, args.scheduler)
        write_report(folder / REPORT, section.presentation.title, [section])
    for cell in section.findings.cells[:_MAX_PRINTED]:
        found = [f"{n} {cell.figure(n)}" for n in section.presentation.plot if n in cell.reported]
        print(f"{cell.label}: {', '.join(found)}" + (f" ({cell.endings})" if cell.endings else ""))
    if (more := len(section.findings.cells) - _MAX_PRINTED) > 0:
        print(f"... and {more:,} more in summary.csv")
    print_verdicts(section)
    print(f"Saved in {folder}: {REPORT}, runs.csv, summary.csv and plots")
    for remark in section.remarks:
        print(f"animarium: {remark}. Correct it, and no run is repeated", file=sys.stderr)
    require_no_failures(section, folder)


def _again(study: Study, scheduler: str | None) -> list[str]:
    """The command that goes on with this study."""
    stages = (stage for condition in study.plan.conditions for stage in condition.stages)
    words = trusting({name: option for one in stages for name, option in one.setup.code().items()})
    return ["study", str(study.folder), *words, *(["--scheduler", scheduler] if scheduler else [])]


def finish(study: Study, cores: int | None, scheduler: str | None = None) -> Section:
    """Make the runs that remain, and sum up."""
    left = sum(1 for _ in study.unfinished())
    if left or study.named:
        with place(study.folder):
            study.require_same_code(bool(left))
    if left:
        with progress(study.size, "runs", study.size - left) as bar:
            bar.set_description_str(study.folder.name, refresh=False)
            study.carry_out(min(workers.usable(cores), left), scheduler, bar.update)
    return sum_up(study)


def print_verdicts(section: Section) -> None:
    for verdict in section.verdicts:
        print(f"  [{verdict.outcome}] {verdict.claim} Found: {verdict.figure}")


def require_no_failures(section: Section, folder: Path) -> None:
    if failures := section.findings.failures:
        raise InputError(
            f"{failures:,} runs failed, the first with: {section.findings.first_error}. They are "
            f"marked in {folder / 'runs.csv'}, and the same command tries them again"
        )
