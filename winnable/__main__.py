"""The programs `winnable` and `solve`, and `python -m winnable`."""

from typing import NoReturn

from winnable.core.process import run_process


def main(program: str = "winnable") -> NoReturn:
    def load_and_run() -> int:
        from winnable.cli.main import run  # here, where Ctrl-C is caught

        return run(program=program)

    run_process(load_and_run)


def solve_main() -> NoReturn:
    main("solve")


if __name__ == "__main__":
    main()
