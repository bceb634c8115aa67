"""What the command lines have in common."""

import argparse


def parser(
    name: str, description: str | None, epilog: str, usage: str | None = None
) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        prog=f"stridewise {name}",
        usage=usage,
        description=description,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return int(text)


def split(words: list[str]) -> tuple[list[str], list[str]]:
    """The words before the first `--`, and those after it."""
    at = words.index("--") if "--" in words else len(words)
    return words[:at], words[at + 1 :]


def declare_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", help="the PyTorch device, such as cuda or mps")
    parser.add_argument("--device-module", help="the module that registers that device")


def device_words(options: argparse.Namespace) -> list[str]:
    """Those options, to pass on to an adapter."""
    given = {"--device": options.device, "--device-module": options.device_module}
    return [word for option, value in given.items() if value for word in (option, value)]
