import { graphql, type ResultOf } from "../api/graphql";

const FindingFields = graphql(`fragment FindingFields on Finding {
  id organism title detail savingUsd estimateBasis uncomfortable byModel cases
  evidence { position at text traceId spanId }
}`);

const ProposalBrief = graphql(`fragment ProposalBrief on Proposal {
  id kind status organism what held changedAt verification { outcome }
}`);

export const ListsQuery = graphql(
  `query MeditationLists($at: DateTime, $first: Int!) {
    mind(at: $at) {
      meditations(first: $first) { id occasion startedAt ending summary }
      open: proposals(status: [OPEN], first: 200) { ...ProposalBrief }
      settled: proposals(status: [APPLIED, DECLINED, LAPSED, REVERTED], first: $first) { ...ProposalBrief }
      lessons(first: $first) { id organism rule rung times cameBack }
    }
  }`,
  [ProposalBrief],
);

export const MeditatingQuery = graphql(`query Meditating {
  meditating { requested running paused secondsLeft nextAt }
  mind { meditations(first: 1, quiet: true) { ending startedAt } }
}`);

export const ReportQuery = graphql(
  `query MeditationReport($at: DateTime, $id: ID!) {
    mind(at: $at) {
      meditation(id: $id) {
        id occasion startedAt seconds ending audited markdown summary deferred
        findings { id title savingUsd estimateBasis }
        sections { layer title hasEvidence remarks findings { ...FindingFields } }
        proposed { ...ProposalBrief why { id } }
        verified { proposalId outcome text }
      }
    }
  }`,
  [FindingFields, ProposalBrief],
);

export const ProposalQuery = graphql(
  `query OpenProposal($at: DateTime, $id: ID!) {
    mind(at: $at) {
      proposal(id: $id) {
        id meditationId kind gate status organism what against replay effect reversal name value diff digest
        lessonId held heldUntil madeAt changedAt changedBy
        why { ...FindingFields }
        verification { outcome text }
      }
    }
  }`,
  [FindingFields],
);

export const LessonQuery = graphql(
  `query OpenLesson($at: DateTime, $id: ID!, $file: String!) {
    mind(at: $at) {
      lesson(id: $id) {
        id origin organism rule projects rung gateCommand gateReplay times cameBack
        finding { ...FindingFields }
        occurrences(first: 20) { position at runId traceId spanId }
        climbs { id rung status }
        patch(file: $file)
      }
    }
  }`,
  [FindingFields],
);

export const AgentsQuery = graphql("query FeedbackAgents { mind { organisms { id label } } }");

export const Meditate = graphql("mutation Meditate { receipt: meditate { errors { message } } }");

export const GiveFeedback = graphql(`mutation GiveFeedback($input: GiveFeedbackInput!) {
  receipt: giveFeedback(input: $input) { errors { message } }
}`);

export const DecideProposal = graphql(`mutation DecideProposal($input: DecideProposalInput!) {
  receipt: decideProposal(input: $input) { errors { message } }
}`);

export const RevertProposal = graphql(`mutation RevertProposal($input: RevertProposalInput!) {
  receipt: revertProposal(input: $input) { errors { message } }
}`);

export const RaiseLesson = graphql(`mutation RaiseLesson($input: RaiseLessonInput!) {
  receipt: raiseLesson(input: $input) { errors { message } }
}`);

export type Lists = ResultOf<typeof ListsQuery>["mind"];
export type Finding = ResultOf<typeof FindingFields>;
export type Brief = ResultOf<typeof ProposalBrief>;
export type Report = NonNullable<ResultOf<typeof ReportQuery>["mind"]["meditation"]>;
export type Proposal = NonNullable<ResultOf<typeof ProposalQuery>["mind"]["proposal"]>;
export type Lesson = NonNullable<ResultOf<typeof LessonQuery>["mind"]["lesson"]>;
export type Rung = NonNullable<Lesson["rung"]>;
