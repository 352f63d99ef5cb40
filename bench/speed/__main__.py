"""Measure how fast Tomeglot keeps its servers working. Every figure is a ratio from one run.

    python3 bench/speed slots pride-and-prejudice.epub --short-book jekyll-and-hyde.epub
    python3 bench/speed paced pride-and-prejudice.epub --long-book war-and-peace.epub
    python3 bench/speed real-slots novel.txt --model small.gguf --bbook-maker bin/bbook_maker
    python3 bench/speed real story.txt --model small.gguf --to fr --bbook-maker bbook_maker
    python3 bench/speed speculation story.txt --model small.gguf
    python3 bench/speed cache

It exits with 1 if a target is missed. docs/measurements.md has the method.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

import paced  # noqa: E402
import real  # noqa: E402
import real_slots  # noqa: E402
import slots  # noqa: E402
import speculation  # noqa: E402
import tiny_cache  # noqa: E402
from verdicts import Verdicts  # noqa: E402


def existing(name: str) -> Path:
    if not Path(name).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {name}")
    return Path(name).resolve()


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bench/speed", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    back_ends = parser.add_subparsers(dest="back_end", required=True)
    batched = back_ends.add_parser("slots", help="the planner's choices on modelled GPUs that batch, on a faster clock")
    batched.add_argument("--short-book", type=existing, help="to run with more and more slots")
    batched.add_argument("--baseline", type=existing, metavar="PROGRAM", help="an earlier release, to compare with")
    batched.add_argument("--only", nargs="+", choices=slots.PARTS, default=slots.PARTS)
    simulated = back_ends.add_parser("paced", help="scripted servers at the reference rig's rates, on a faster clock")
    simulated.add_argument("--long-book", type=existing, help="for 32 pairs of servers")
    simulated.add_argument("--only", nargs="+", choices=paced.PARTS, default=paced.PARTS)
    side_by_side = back_ends.add_parser("real", help="two llama-servers with a real model")
    side_by_side.add_argument("--bbook-maker", metavar="PROGRAM", help="bilingual_book_maker, to run beside the draft")
    side_by_side.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="for Tomeglot")
    rigged = back_ends.add_parser("real-slots", help="a real model under the rig, with its slots and with one")
    rigged.add_argument("--bbook-maker", type=existing, metavar="PROGRAM", help="to run beside the draft")
    rigged.add_argument("--threads", type=int, default=1)
    rigged.add_argument("--words", type=int, default=110, help="in a chapter, for every stage; 0 leaves that out")
    rigged.add_argument("--draft-words", type=int, default=450, help="in a chapter, for the draft")
    drafters = back_ends.add_parser("speculation", help="n-gram drafts beside MTP, in llama-server")
    back_ends.add_parser("cache", help="the prompt cache of llama-server, with tiny models")
    for back_end in (batched, simulated, rigged, side_by_side, drafters):
        back_end.add_argument("book", type=existing)
    for back_end in (batched, simulated, rigged, side_by_side):
        back_end.add_argument("--keep", type=Path, metavar="DIR", help="keep the projects, for 'tomeglot report'")
    for back_end in (rigged, side_by_side, drafters):
        back_end.add_argument("--model", type=existing, required=True)
    side_by_side.add_argument("--to", default="fr", help="a language that the model can write")
    arguments = parser.parse_args()

    verdicts = Verdicts()
    modules = {
        "slots": slots,
        "paced": paced,
        "real": real,
        "real-slots": real_slots,
        "speculation": speculation,
        "cache": tiny_cache,
    }
    modules[arguments.back_end].measure(arguments, verdicts)
    print(f"\n{verdicts}")
    return 0 if verdicts.all_met else 1


sys.exit(main())
