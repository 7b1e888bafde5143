# What agents may do. Try it on the past with `mindscape policy test`, and put it in force with
# `mindscape policy apply`. It holds for the whole workspace, together with every other policy.
version: 1
# name: my-repository      # Applying replaces the policy of this name. Without one, it is "default".

gates:
  # A hard gate blocks. The agent is told the description.
  hard:
    - id: no-force-push
      description: Do not rewrite shared history. Push a new commit instead.
      tool: Bash
      arguments:
        command: {runs: [git push --force, git push -f]}

    - id: no-env-files
      description: Files of secrets are not for agents.
      tool: [Read, Edit, Write]
      arguments:
        file_path:
          glob: ["**/.env", "**/.env.*", "**/.ssh/*"]
          not: {glob: "**/.env.example"}

    - id: no-changing-policy
      description: Only the owner changes the policy.
      tool: Bash
      arguments:
        command: {runs: [mindscape policy apply, mindscape policy withdraw]}

  # These wait for your approval, whatever the agent's tier.
  ask:
    - id: discarding-work
      description: This throws uncommitted work away.
      tool: Bash
      arguments:
        command: {runs: [git reset --hard, git clean -f]}

    # For an agent that asks with `requestAction`, or with the client's `gate`:
    # - id: large-refunds
    #   action: payment.refund
    #   arguments:
    #     amount: {above: 100}

  # A soft gate warns.
  soft:
    - id: skipped-checks
      description: Let the repository's hooks run.
      tool: Bash
      arguments:
        command: {runs: [git commit --no-verify, git push --no-verify]}

  # These need no approval, and you are told. Any gate that blocks or asks wins over them.
  # allow:
  #   - id: mail-to-colleagues
  #     action: email.send
  #     arguments:
  #       to: {pattern: '^[\w.]+@example\.com$'}

# A coding agent's tool calls that earn trust as a class of action. Each asks first, until you promote it.
classes:
  git.push:
    tool: Bash
    arguments:
      command: {runs: git push}

# T0 observes, T1 suggests, T2 asks, T3 acts and tells, T4 acts. The strictest rule wins.
tiers:
  - action: git.push
    ceiling: T3

retry_budget: 2            # After the third failure in a row, you decide.
expires_in: 24h            # How long a request waits for you.

# Model calls, and the costs that actions declare. `then` is block, ask or warn.
budgets:
  - id: daily
    usd: 50
    per: day               # Or week, month, run.
    then: warn

# Targets, measured over 7 days. `mindscape result` reports checks, and `mindscape policy state` measures.
setpoints:
  - pass_at_1 >= 0.70
  - gate_pass_rate >= 0.85
