"""All that must differ between Linux, macOS and Windows. It imports little, to load quickly."""

import contextlib
import io
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

WINDOWS = sys.platform == "win32"
LINUX = sys.platform == "linux"

START_METHOD: Any = "fork" if LINUX else "spawn"
"""How multiprocessing starts a process. Windows can't fork, and on macOS it isn't safe."""

Address = str | int
"""The name of an abstract Unix socket, or a port on loopback. Neither leaves a file behind."""


def listen_locally() -> tuple[socket.socket, Address]:
    """A socket that only this machine can reach, and its address."""
    if sys.platform == "linux":
        name, listener = f"logitlab-{os.urandom(8).hex()}", socket.socket(socket.AF_UNIX)
        listener.bind("\0" + name)
        listener.listen()
        return listener, name
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Its connections inherit it.
    return listener, listener.getsockname()[1]


def connect_locally(address: Address) -> socket.socket:
    if sys.platform == "linux":
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(f"\0{address}")
        return connection
    connection = socket.create_connection(("127.0.0.1", int(address)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


def start_in_background(command: list[str], env: dict[str, str]) -> "subprocess.Popen[bytes]":
    """Start a process that neither hears the terminal's Ctrl+C nor writes to its screen."""
    options: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    else:
        options["process_group"] = 0
    return subprocess.Popen(command, env=env, **options)


def restrain_this_process(most_memory: int) -> None:
    """Give way to other work, and start a group, so that `end_family` finds even orphans."""
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        _start_job_object()
    else:
        import resource

        os.setpgid(0, 0)
        os.nice(10)
        # The supervisor watches memory everywhere. Linux can also refuse it beforehand.
        for limit, most in ((resource.RLIMIT_DATA, most_memory), (resource.RLIMIT_CORE, 0)):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(limit, (most, most))


def _start_job_object() -> None:
    """Windows has no groups to kill, but it ends a job's members when the last handle closes."""
    if sys.platform == "win32":
        import ctypes
        from ctypes import c_size_t, c_uint32, c_void_p

        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the fifth word, LimitFlags, is set.
        extended_limits, kill_on_close = 9, 0x2000
        limits = (c_uint32 * (36 if ctypes.sizeof(c_size_t) == 8 else 28))(
            0, 0, 0, 0, kill_on_close
        )
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = c_void_p
        job = c_void_p(kernel.CreateJobObjectW(None, None))
        kernel.SetInformationJobObject(job, extended_limits, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, c_void_p(kernel.GetCurrentProcess()))


def largest_in_family(pid: int) -> int:
    """The bytes that a process holds, or that one of its descendants does, if that is more."""
    import psutil

    largest = 0
    with contextlib.suppress(psutil.Error):
        eldest = psutil.Process(pid)
        # On Linux they inherit a limit, and to look for them all the time would slow a class.
        for member in [eldest] if LINUX else [eldest, *eldest.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                held = member.memory_info()  # A model's mapped file is shared, and costs nothing.
                largest = max(largest, held.rss - getattr(held, "shared", 0))
    return largest


def close_in_forks(connection: socket.socket) -> None:
    """A forked child's copy would keep the connection open after this process had died."""
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=connection.close)


def end_family(pid: int) -> None:
    """Kill a process, which may be this one, and all that it has started."""
    import psutil

    members = [pid]  # Even if it has died, its group may live on.
    with contextlib.suppress(psutil.Error):
        members += [child.pid for child in psutil.Process(pid).children(recursive=True)]
    for member in sorted(members, key=lambda member: member == os.getpid()):
        if sys.platform != "win32":
            with contextlib.suppress(OSError):  # Only some lead a group.
                os.killpg(member, 9)
        with contextlib.suppress(psutil.Error):
            psutil.Process(member).kill()


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def account_name() -> str:
    if sys.platform == "win32":
        return os.getlogin()
    import pwd

    return pwd.getpwuid(os.getuid()).pw_name


def only_i_can_write(facts: os.stat_result) -> bool:
    if sys.platform == "win32":
        return True  # Its stat has no owner, and a user's AppData is closed to other users.
    return facts.st_uid == os.getuid() and not facts.st_mode & 0o022


def once_free(use_file: Callable[[], T]) -> T:
    """Windows won't replace a file while it is being read, nor the reverse. Wait up to a second."""
    if WINDOWS:
        for _ in range(50):
            with contextlib.suppress(PermissionError):
                return use_file()
            time.sleep(0.02)
    return use_file()


def is_terminal(descriptor: int) -> bool:
    if WINDOWS:  # There, NUL passes for a terminal too.
        return _console_mode(descriptor) is not None
    return os.isatty(descriptor)


def _console_mode(descriptor: int, switch_on: int = 0) -> int | None:
    """The flags of a Windows console, or None for anything else."""
    if sys.platform == "win32" and os.isatty(descriptor):
        import ctypes
        import msvcrt

        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_ulong()
        if ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)):
            if switch_on:
                ctypes.windll.kernel32.SetConsoleMode(handle, mode.value | switch_on)
            return mode.value
    return None


def editor_name() -> str:
    usual = "notepad" if WINDOWS else "nano" if shutil.which("nano") else "vi"
    return os.environ.get("VISUAL") or os.environ.get("EDITOR") or usual


def start_editor(path: str) -> "subprocess.Popen[bytes]":
    """$EDITOR can hold options. On Unix the shell reads it, as it does for git."""
    editor = editor_name()
    is_a_path = shutil.which(editor)  # Then any spaces are part of it.
    if not WINDOWS:
        program = shlex.quote(editor) if is_a_path else editor
        return subprocess.Popen(f"exec {program} {shlex.quote(path)}", shell=True)
    program, *options = [editor] if is_a_path else shlex.split(editor, posix=False)
    program = program.strip("\"'")
    # Only `which` knows that `code` means code.cmd.
    return subprocess.Popen(
        " ".join([f'"{shutil.which(program) or program}"', *options, f'"{path}"'])
    )


def how_to_install(*packages: str) -> str:
    """Commands that need no clone, and reach this Python whichever pip is on the path."""
    pip = command_line([sys.executable, "-m", "pip", "install", *packages])
    uv = command_line(["uv", "pip", "install", "--python", sys.executable, *packages])
    return f"Run:\n{pip}\nOr, if uv installed Logit Lab:\n{uv}"


def command_line(words: list[str]) -> str:
    """Words as they would be typed at this system's shell, which on Windows is PowerShell."""
    if not WINDOWS:
        return shlex.join(words)

    def quote(word: str) -> str:
        plain = word and all(c.isalnum() or c in "-_./\\:=" for c in word)
        return word if plain else "'" + word.replace("'", "''") + "'"

    line = " ".join(map(quote, words))
    return f"& {line}" if line.startswith("'") else line


def print_any_character() -> None:
    """Make sure that no character can fail to print. Windows would give a pipe its code page."""
    _console_mode(1, switch_on=4)  # Without this flag, the older console prints colours' codes.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if WINDOWS else None, errors="replace")
