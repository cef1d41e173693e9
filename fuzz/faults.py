"""Try a krige binary past each of its limits, and in each fault of its surroundings.

    python3 fuzz/faults.py KRIGE

It needs Linux and prlimit. Each run has 2 GB of address space and 20 seconds.
"""

import itertools
import math
import os
import re
import shlex
import signal
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

KRIGE = Path(sys.argv[1]).resolve()
GIVEN = "--kernel 'matern32(variance=1, length=2)' --noise-var 0.1"
MIB = 1 << 20
AMPLE = 1 << 40  # bytes in a file
SECONDS = 20
BY_ULIMIT = "follows from ulimit -v"  # The default limit on memory is lowered to fit.


def start(
    args: str, file_size: int = AMPLE, stdout: int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    confine = ["prlimit", f"--as={2_000_000 * 1024}", f"--fsize={file_size}"]
    command = [*confine, str(KRIGE), *shlex.split(args)]
    return subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE)


def finish(process: subprocess.Popen[bytes], seconds: int = SECONDS) -> tuple[int, str]:
    try:
        message = process.communicate(timeout=seconds)[1].decode(errors="replace")
    finally:
        process.kill()
    return process.returncode, message.strip()


def succeed(args: str) -> None:
    status, message = finish(start(args))
    assert status == 0, (args, message)


def refuse(args: str, words: str, file_size: int = AMPLE) -> None:
    began = time.monotonic()
    status, message = finish(start(args, file_size))
    print(f"{time.monotonic() - began:5.2f} s, status {status}: {message[:150]}")
    assert status in (1, 2) and words in message and len(message) < 1000, args[:80]


def write(name: str, content: str | bytes) -> str:
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def series(rows: int) -> str:
    return "t,v\n" + "".join(f"{i},{i % 7}\n" for i in range(rows))


def seal(body: bytes, version: int = 2, length: int = 0) -> bytes:
    preamble = b"\x89KRIGE\r\n" + struct.pack("<IQ", version, length or len(body))
    return b"".join(b + struct.pack("<I", zlib.crc32(b)) for b in (preamble, body))


def section(tag: bytes, content: bytes) -> bytes:
    return tag + struct.pack("<Q", len(content)) + content


def forge(body: bytes, **changes: bytes) -> bytes:
    """Return a sealed file with some of the body's sections replaced."""
    parts = []
    while body:
        end = 12 + int.from_bytes(body[4:12], "little")
        parts.append(section(body[:4], changes.get(body[:4].decode(), body[12:end])))
        body = body[end:]
    return seal(b"".join(parts))


def limits_of_flags() -> None:
    refuse(f"fit small.csv --kernel {'se*(se+' * 101}se{')' * 101}", "100")
    refuse(f"fit small.csv --kernel {'(' * 100_000}", "100")
    refuse(f"fit small.csv --kernel se{'+se' * 1000}", "1000")
    refuse("fit small.csv --kernel 'polynomial(degree=101)'", "100")
    refuse("fit small.csv --effort 1000001", "1000000")
    refuse("predict small --grid 0:1:100000001", "100000000")
    refuse("sample small --grid 0:1:2 --count 1000001", "1000000")
    refuse("sample small --grid 0:1:1000 --count 50000", "50000000")
    refuse("plot small --draws 101", "100")
    refuse("bench --sizes 20001", "20000")


def limits_of_tables() -> None:
    def wide(columns: int) -> str:
        return write("d.csv", ",".join("1" * columns) + "\n" + ",".join("2" * columns))

    refuse("fit " + write("d.csv", "t,v\n1,2\n2," + "1" * 65537), "64 KiB")
    refuse("fit " + write("d.csv", series(9) + '9,"' + "1" * 17 * MIB), "16 MiB")
    refuse("fit /dev/zero", "not text")
    refuse("fit " + write("d.csv", "a title\n" * 1001 + series(9)), "1000")
    refuse("fit " + write("d.csv", "# note\n" * 100_001 + series(9)), "100000")
    refuse("fit " + write("d.csv", ("#" * MIB + "\n") * 17 + series(9)), "sooner")
    refuse(f"fit {wide(100_001)} --x 1 --y 2", "100000")
    refuse(f"fit {wide(22)} --x 1-21 --y 22 --curve c.csv", "too many")
    refuse(f"fit {wide(300)} --x 1-299 --y 300 --kernel se{'+se' * 999}", "250000")
    terms = "+".join(["se(inputs=1)"] * 1000)
    refuse(f"fit {wide(1002)} --x 1-1001 --y 1002 --kernel {terms}", "1000000")
    refuse(
        f"fit {wide(3)} --x 1-2 --y 3 --curve c.csv" + " --grid 0:1:10001" * 2, "in all"
    )


def limits_of_memory() -> None:
    refuse("fit long.csv --kernel se", BY_ULIMIT)
    write("d.csv", "1,2\n" * 6_000_000)
    for args in ("fit d.csv", "add small d.csv", "predict small d.csv"):
        refuse(args + " --max-memory 10MB", "--max-memory")
    refuse("predict long --loo --max-memory 1MB", "limit")
    succeed("fit small.csv --kernel se --save smooth")
    refuse("sample smooth --grid 0:1:100000", BY_ULIMIT)
    refuse("add smooth long.csv", BY_ULIMIT)


def default_memory() -> None:
    """Fill the default limit, which must leave room for Go under the ulimit."""
    message = finish(start("fit long.csv --kernel se"))[1]
    limit = re.search(r"limit of ([\d.]+) MiB", message)
    assert limit, message
    # Learning holds two triangles of float64s, and a little for each row.
    rows = int(0.97 * math.sqrt(float(limit[1]) * MIB / 8))
    kernel = "--kernel 'se(length=0.5)' --noise-var 0.1 --effort 0"
    # Go's start leaves a little more or less room, so a refusal is right too.
    fit = start(f"fit {write('d.csv', series(rows))} {kernel}")
    status, message = finish(fit, seconds=120)  # real work, unlike a refusal
    assert status == 0 or BY_ULIMIT in message, message
    print(f"learning from {rows} rows within {limit[1]} MiB ended with status {status}")


def bad_models() -> Iterator[tuple[bytes, str]]:
    good, long = Path("small").read_bytes(), Path("long").read_bytes()[24:-4]
    body, se = good[24:-4], b"se(variance=1, length=1)"
    yield good[:-1], "truncated"
    yield good[:50] + bytes([good[50] ^ 1]) + good[51:], "altered"
    yield seal(body, version=3), "newer"
    yield seal(body + section(b"NEXT", b"")), "newer"
    yield seal(body, length=2**64 - 1), "limit"
    yield seal(body, length=2**24), "truncated"
    yield seal(body + section(b"note", b"") * 2_000_000), "2000000"
    yield forge(body, INPS=struct.pack("<I", 2**31 - 1)), "disagree"
    yield forge(body, ASKK=b" " * 16 * MIB + se), "16"
    yield forge(body, MEAN=b"x" * 16 * MIB), "unknown mean"
    form = (b"member", se, b"constant", b"none", b"false")
    texts = b"".join(struct.pack("<I", len(text)) + text for text in form)
    yield forge(long, FORM=texts, ASKK=se), BY_ULIMIT


def model_files() -> None:
    for content, words in bad_models():
        refuse(f"predict {write('bad', content)} --grid 0:1:2", words)
    refuse("predict /dev/zero --grid 0:1:2", "not a")


REWRITES = ("add m small.csv", f"fit long.csv {GIVEN} --mean zero --json --save m")


def kills() -> None:
    """Kill at even steps through a whole run, until one is too late."""
    old = Path("long").read_bytes()
    for args in REWRITES:
        write("m", old)
        began = time.monotonic()
        succeed(args)
        step, new = (time.monotonic() - began) / 100, Path("m").read_bytes()
        for count in itertools.count():
            write("m", old)
            process = start(args)
            time.sleep(count * step)
            process.kill()
            status, _ = finish(process)
            assert Path("m").read_bytes() in (old, new), args
            if status == 0:
                break
        leftovers = list(Path().glob(".krige-*"))
        writing = sum(path.stat().st_size > 0 for path in leftovers)
        print(f"{count} kills of {args[:3]}, {writing} of them while it wrote")
        for path in leftovers:
            path.unlink()


def stop_signals() -> None:
    """Stop a command while it writes: it must remove its temporary file."""
    for stop in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(stop) == signal.SIG_IGN:
            continue  # The command would inherit that.
        curve = write("c.csv", "old")
        process = start(f"fit small.csv {GIVEN} --grid 0:1:1e8 --curve {curve}")
        time.sleep(0.3)
        while process.poll() is None and not list(Path().glob(".krige-*")):
            time.sleep(0.01)
        process.send_signal(stop)
        assert finish(process)[0] == -stop
        assert Path(curve).read_text() == "old" and not list(Path().glob(".krige-*"))
        print(f"{stop.name} left the old file and no other")


def full_disk() -> None:
    old = Path("long").read_bytes()
    for args, size in itertools.product(REWRITES, (0, len(old) // 2)):
        write("m", old)
        refuse(args, "cannot write m", size)
        assert Path("m").read_bytes() == old and not list(Path().glob(".krige-*"))
    refuse(f"fit small.csv {GIVEN} --save /dev/full", "no space")


def adds_at_once() -> None:
    before = Path(write("m", Path("long").read_bytes())).stat().st_size
    for process in [start("add m small.csv") for _ in range(12)]:
        assert finish(process)[0] == 0
    assert Path("m").stat().st_size == before + 12 * 9 * 16  # 16 bytes for a row
    succeed("predict m small.csv")
    print("12 adds at once lost no row")


def closed_pipes() -> None:
    reader, writer = os.pipe()
    os.close(reader)
    for args in (
        "predict small --grid 0:1:100000000",
        "sample small --grid 0:1:1000",
        "plot small",
        "fit small.csv",
        "fit small.csv --json",
        "fit small.csv --save -",
        "fit small.csv --curve /dev/stdout",
        "demo",
        "help",
        "version",
    ):
        status, message = finish(start(args, stdout=writer))
        assert status == 141 and "pipe" not in message, (args, status, message)
    print("a closed pipe ended each command quietly")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, rows in (("small", 9), ("long", 100_000)):
            succeed(f"fit {write(name + '.csv', series(rows))} {GIVEN} --save {name}")
        limits_of_flags()
        limits_of_tables()
        limits_of_memory()
        default_memory()
        model_files()
        full_disk()
        adds_at_once()
        closed_pipes()
        stop_signals()
        kills()


if __name__ == "__main__":
    main()
