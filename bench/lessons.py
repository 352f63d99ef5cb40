"""Does a real model follow the word choices that are learned from edits?

    lessons.py novel.txt http://127.0.0.1:8080 'father:отец|отц:батюшка' ...

Each choice is a word of the novel, how the model's words for it start, and the editor's word. The model drafts short
sentences with those words, and they are edited. It then drafts further ones twice: with the choices dropped, and told.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.program import Program
from support.review import Review

EDITED, LATER = 7, 6  # sentences for each word
PROJECT = "book.ru.tomeglot"


def sentences_with(word: str, text: str) -> list[str]:
    sentences = re.findall(r"(?<=[a-z][.!?] )[A-Z][^.!?“”\"]{25,120}(?<!Mr)(?<!Mrs)[.!?]", " ".join(text.split()))
    found = [each for each in sentences if len(re.findall(rf"\b{word}\b", each)) == 1]
    if len(found) < EDITED + LATER:
        sys.exit(f"the novel has only {len(found)} short sentences with '{word}'")
    return sorted(found, key=len)[: EDITED + LATER]


def draft(program: Program, chapter: int) -> None:
    flags = ("--mode", "draft", "--skip", "glossary,summary", "--set", "translator.timeout=3600")
    process = program.start(*program.command(*flags, "--chapters", str(chapter)))
    if process.wait() != 0:
        sys.exit(process.communicate()[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("novel", type=Path)
    parser.add_argument("url")
    parser.add_argument("choices", nargs="+", type=lambda text: text.split(":"))
    arguments = parser.parse_args()
    sentences = [sentences_with(word, arguments.novel.read_text()) for word, _, _ in arguments.choices]
    edited, later = (
        [text for found in sentences for text in found[part]] for part in (slice(LATER, None), slice(LATER))
    )

    with tempfile.TemporaryDirectory() as folder:
        server = SimpleNamespace(url=arguments.url)
        program = Program(Path(folder), server, server)
        program.write(["Chapter 1", *edited, "Chapter 2", *later])
        try:
            draft(program, 1)
            review = Review(program, PROJECT)
            for unit in review.call("units", chapter=1)["units"]:
                text = unit["text"]
                for _, starts, wanted in arguments.choices:
                    text = re.sub(rf"(?i)\b(?:{starts})\w*", wanted, text)
                review.edit(unit, text)
            learned = review.call("learned")
            print("Learned:", *("{source} = {wanted} ({count} edits)".format(**each) for each in learned["choices"]))
            for is_dropped in (True, False):
                for lesson in learned["choices"] + learned["examples"]:
                    review.call("learned", {"id": lesson["id"], "dropped": is_dropped})
                program.run("redo", PROJECT, "--chapters", "2", code=None)
                draft(program, 2)
                units = review.call("units", chapter=2)["units"][1:]
                print("\nDropped:" if is_dropped else "\nTold:", *(unit["text"] for unit in units), sep="\n  ")
                for word, _, wanted in arguments.choices:
                    texts = [unit["text"].lower() for unit in units if word in unit["source"]]
                    start = rf"\b{wanted[:-1]}"
                    print(
                        f"{word}: {sum(bool(re.search(start, text)) for text in texts)} of {len(texts)} have {wanted}"
                    )
        finally:
            program.stop_all()


if __name__ == "__main__":
    main()
