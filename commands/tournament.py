"""`animarium tournament`: each era of one species against each era of another."""

from argparse import Namespace

from animarium.commands.arguments import trusted
from animarium.commands.output import print_json, progress
from animarium.core import workers
from animarium.core.files import write_text
from animarium.model.ecosystem.tournament import MATCHES, TICKS, Tournament
from animarium.model.folders import Folder, locked
from animarium.visualization.tournament import save_standings

TABLE, PICTURE = "tournament.csv", "tournament.png"


def main(args: Namespace) -> None:
    run = Folder.open(args.folder, trusted(args)).runs[0]
    matches = args.matches or MATCHES
    with locked(args.folder) as folder:
        tournament = Tournament(
            run.setup, run.seed, folder, args.species or (), args.ticks or TICKS
        )
        with progress(matches * len(tournament.ticks) ** 2, "matches") as bar:
            standings = tournament.play(matches, bar.update, workers.usable(args.workers))
        table, findings = standings.table(), standings.findings()
        write_text(folder / TABLE, table.to_csv(lineterminator="\n"))
        save_standings(standings, folder / PICTURE)
    if args.json:
        named = {k: getattr(standings, k) for k in ("species", "rival", "measure", "ticks")}
        print_json(named | {"scores": table.to_numpy().tolist()} | findings)
        return
    print(standings.measure, table.to_string(float_format="{:.3g}".format), sep="\n")
    for name, rise in (findings["progress"] or {}).items():
        print(f"Progress of the {name} after the founders: {rise:+.0%} of the mean score")
    print(f"Verdict: {findings['verdict']}\nSaved in {folder / TABLE} and {folder / PICTURE}")
