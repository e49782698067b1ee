"""Linux's own confinement: Landlock decides which files, and seccomp which system calls."""

import contextlib
import errno
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[2]
SOLUTIONS = Path("exercises", "lessons")
SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo"),
    *("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"),
)

# What computing, importing and using the scratch folder need. Everything else fails, including
# sockets, signals to others, new processes, raising limits, and changing a file's mode or owner.
SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 close lseek dup dup2 dup3 ftruncate fsync flock
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    mmap munmap mremap mprotect madvise brk futex set_robust_list rseq sched_yield
    sched_getaffinity rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 getrandom uname sysinfo getrlimit
    getpid gettid getuid geteuid getgid getegid exit exit_group
"""
CLONE_THREAD = 0x10000


def why_unconfined() -> str | None:
    """None if this system can confine code, and otherwise the reason."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        import landlockpy
        import pyseccomp  # noqa: F401

        return None if landlockpy.supported() else "its kernel has no Landlock"
    except (ImportError, OSError, RuntimeError) as error:
        return f"{type(error).__name__}: {error}"


def library_folders() -> list[str]:
    """Where this interpreter's standard library and installed packages are."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    folders += [*site.getsitepackages(), site.getusersitepackages()]
    return [folder for folder in dict.fromkeys(folders) if os.path.isdir(folder)]


def _all_but(path: Path, hidden: list[Path]) -> Iterator[Path]:
    """The fewest paths that cover `path` but nothing hidden. Landlock has no rule that denies."""
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
    elif path not in hidden:
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _all_but(child, hidden)


def restrict_files(libraries: Iterable[str], hidden: Iterable[str]) -> None:
    """From now on this process and its children read only code, and write only where they are."""
    from landlockpy import AccessFS, Ruleset

    roots = {Path(folder).resolve() for folder in (*libraries, *SYSTEM)} | {PACKAGE}
    secrets = [PACKAGE / SOLUTIONS, *(root / PACKAGE.name / SOLUTIONS for root in roots)]
    secrets = [path.resolve() for path in (*secrets, *map(Path, hidden)) if path.exists()]
    with Ruleset() as rules:
        for root in filter(Path.exists, roots):
            if root.is_dir():
                rules.allow_path(root, AccessFS.READ_DIR)  # imports list folders
            for path in _all_but(root, secrets):
                rules.allow_path(path, AccessFS.READ_FILE)
        write = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
        rules.allow_path(os.devnull, write)
        make = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
        rules.allow_path(os.getcwd(), write | make | AccessFS.READ_DIR)
        rules.restrict()


def system_call_filter() -> Any:
    """The filter for a child to `load`."""
    import fcntl
    import termios

    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Any) -> None:
        with contextlib.suppress(OSError):  # a call that this processor or library does not have
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in SYSTEM_CALLS.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a read-only open truncate the file.
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for request in (termios.TCGETS, termios.FIOCLEX):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # so that threads fall back on clone
    return rules
