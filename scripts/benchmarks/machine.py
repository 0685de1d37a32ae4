"""What the figures were measured on."""
import os
import platform
from pathlib import Path


def cores() -> int:
    return len(os.sched_getaffinity(0))


def cpu_name() -> str:
    return _cpu_info("model name") or platform.machine()


def has_cpu_flag(flag: str) -> bool:
    return flag in _cpu_info("flags").split()


def _cpu_info(key: str) -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        name, _, value = line.partition(":")
        if name.strip() == key:
            return value.strip()
    return ""
