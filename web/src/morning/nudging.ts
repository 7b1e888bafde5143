import { graphql, type ResultOf } from "../api/graphql";

export const ENGINE = { agent: "mindscape.nudges", action: "nudge.send" };

export const NudgesQuery = graphql(`
  query Nudges($at: DateTime) {
    mind(at: $at) {
      nudges(states: [RAISED, HELD, SNOOZED]) {
        id name why state reason until
        promise { id source { scope } }
        habit { id source { scope } }
      }
      promises(first: 100) { id name by own due daysLeft source { scope text } }
      habits(first: 50) {
        id name by own unit streak bestStreak
        source { scope text }
        days(last: 14) { day done }
      }
      nudgeSettings { quietFrom quietUntil cooldownMinutes dailyCap scopes speaker }
      trust(agent: "mindscape.nudges", action: "nudge.send") { tier ceiling next { tier approvalsNeeded } }
    }
  }
`);

export const AnswerNudge = graphql(`mutation AnswerNudge($input: AnswerNudgeInput!) {
  receipt: answerNudge(input: $input) { errors { message } }
}`);

export const MarkPromise = graphql(`mutation MarkPromise($input: MarkPromiseInput!) {
  receipt: markPromise(input: $input) { errors { message } }
}`);

export const MarkHabit = graphql(`mutation MarkHabit($input: MarkHabitInput!) {
  receipt: markHabit(input: $input) { errors { message } }
}`);

export const SetNudges = graphql(`mutation SetNudges($input: SetNudgesInput!) {
  receipt: setNudges(input: $input) { errors { message } }
}`);

export type Nudging = ResultOf<typeof NudgesQuery>["mind"];
export type Nudge = Nudging["nudges"][number];
export type Pledge = Nudging["promises"][number];
export type Habit = Nudging["habits"][number];
export type Manners = Nudging["nudgeSettings"];
