import os

import pytest

from tests.classroom.host import Host, obstacle


@pytest.fixture(scope="session")
def can_host():
    if reason := obstacle():
        (pytest.fail if os.environ.get("REQUIRE_SSHD") else pytest.skip)(reason)


@pytest.fixture
def bare_host(can_host):
    """It has accounts, but no class, and its sshd isn't started."""
    with Host(["learner1", "learner2", "learner3"]) as host:
        yield host


@pytest.fixture
def host(bare_host):
    roster = "Lab A\n\nName;Login\n=1+1;Learner1\n[/]Second;learner2\n"
    done = bare_host.init(roster, "--install")
    assert done.returncode == 0, done.stderr
    bare_host.serve()
    return bare_host
