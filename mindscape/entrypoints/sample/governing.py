"""The sample's policies: one for the household's agents, and one for the coder's repository."""

from datetime import datetime

from mindscape.application.control.policy import apply_policy
from mindscape.application.workspaces import Workspace
from mindscape.domain.events import Cause

HOUSEHOLD = """\
name: household
description: What the assistant and its organisms may do for Maren.

gates:
  hard:
    - id: keep-the-originals
      description: Only copies on the second disk may be deleted.
      action: files.delete
      arguments:
        paths.*: {not: {glob: /mnt/second-disk/*}}
    - id: no-mail-to-lists
      description: Answer the sender, never the whole list.
      action: email.send
      arguments:
        to: {glob: all-*}
  ask:
    - id: orders-in-bulk
      description: More than three of anything is probably a slip.
      action: shop.order
      arguments:
        quantity: {above: 3}
  soft:
    - id: mail-about-money
      description: This letter agrees to a sum of money.
      action: email.send
      arguments:
        body: {pattern: '[£€$]\\d'}

tiers:
  - action: [email.send, shop.*]
    ceiling: T3
  - action: files.delete
    ceiling: T2

budgets:
  - id: shopping
    usd: 60
    per: week
    action: shop.*
  - id: thinking
    usd: 2
    per: day
    agent: {not: [claude-code, shopper]}
    then: warn

setpoints:
  cost_per_day: {max: 2, window: 1d}
  tool_error_rate: {max: 20%, window: 2d}
"""

REPOSITORY = """\
name: repository
description: How the coding agent works.
gate_sequence: [smoke, check, test, push, review]

gates:
  hard:
    - id: no-force-push
      description: Do not rewrite shared history. Push a new commit instead.
      tool: Bash
      arguments:
        command: {runs: [git push --force, git push -f]}
  soft:
    - id: stage-by-name
      description: Name the files to commit, so that nothing stray gets in.
      tool: Bash
      arguments:
        command: {runs: git commit -a}

classes:
  git.push:
    tool: Bash
    arguments:
      command: {runs: git push}
  pull-request.open:
    tool: mcp__github__create_pull_request

budgets:
  - id: one-session
    usd: 5
    per: run
    agent: claude-code
    then: ask

setpoints:
  pass_at_1: {min: 0.70, check: unit}
  ci_pass_rate: {min: 0.85, project: seed-shop}
  coverage: {sensor: reported, min: 80, description: Percent of lines that the tests run}
  review_pass_rate: {min: 0.9}
"""


def lay_down_policies(workspace: Workspace, at: datetime) -> None:
    """Once for a sample, so that what its visitor applies or withdraws stays so."""
    if not workspace.policies().version:
        for text in (HOUSEHOLD, REPOSITORY):
            apply_policy(workspace, text, None, Cause("owner", at))
