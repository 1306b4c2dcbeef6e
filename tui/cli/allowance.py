"""What a command's lesson code may use."""

from argparse import Namespace

from tui import system
from tui.classroom.folder import ClassFolder
from tui.errors import Refusal
from tui.lab.jobs import Allowance
from tui.learner.folders import cache_folder

NEEDS_LINUX = "A class needs a Linux host. From here, log in to one with ssh."


def allowance_for(args: Namespace) -> Allowance:
    cores = min(args.jobs or system.usable_cores(), 61)  # Windows can't wait for more than that.
    if args.classroom:
        if system.WINDOWS:
            raise Refusal(NEEDS_LINUX)
        cores = min(cores, ClassFolder.open(args.classroom).cores)
    return Allowance(cache_folder(), cores)
