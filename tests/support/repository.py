"""A git repository to install from."""

import shutil
import subprocess

from tests.support.scratch import CHECKOUT, installer_environment


def run(*command, cwd, **variables):
    environment = installer_environment(cwd, **variables)
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def committed_checkout(scratch):
    """The checkout as it would be if all its changes were committed."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    repository = scratch / "repository"
    for name in subprocess.check_output(listing, cwd=CHECKOUT, text=True).split("\0"):
        if (CHECKOUT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, repository / name)
    assert not (repository / "mindscape/static").exists()
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--message", "Everything"]):
        run(*git, *step, cwd=scratch)
    return repository
