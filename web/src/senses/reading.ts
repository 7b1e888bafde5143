import type { TadaDocumentNode } from "gql.tada";
import { useAnswer } from "../api/answers";
import { graphql, type ResultOf } from "../api/graphql";
import type { Asked } from "../plain/Calm";
import { useTickingRevision } from "../plain/ticking";

export const ChannelsQuery = graphql(`query SensesChannels {
  channels { name kind organism scope everySeconds options { name value } heard changedAt lookedSince problem }
  feeds {
    name topics
    funnel { fetched unseen relevant new kept dropped { reason why count } }
    looks { traceId byMeaning }
  }
  mind { organisms { id paused } }
}`);

export const RecordingsQuery = graphql(`query SensesRecordings($first: Int!) {
  speech { install }
  recordings(first: $first) {
    id name scope conversation receivedAt state progress seconds messages problem traceId
    speakers { name messages sample }
  }
}`);

export const MailsQuery =
  graphql(`query SensesMails($triage: MailTriage, $open: Boolean!, $first: Int!, $before: BigInt) {
  mails(triage: $triage, open: $open, first: $first, before: $before) {
    id arrivedAt senderName subject triage reply { stage }
  }
  any: mails(first: 1) { id }
}`);

export const MailQuery = graphql(`query SensesMail($id: BigInt!) {
  mail(id: $id) {
    id arrivedAt senderName sender subject text attachments scope message triage reason
    reply { stage sender to subject body byModel recalled { message speaker text } action problem obstacle inDoubt }
  }
}`);

export type Channel = ResultOf<typeof ChannelsQuery>["channels"][number];
export type Feed = ResultOf<typeof ChannelsQuery>["feeds"][number];
export type Recording = ResultOf<typeof RecordingsQuery>["recordings"][number];
export type Mail = NonNullable<ResultOf<typeof MailQuery>["mail"]>;

/** Asks of the present, whatever the instant in view, and again when the log has moved. */
export function useNow<Data, Variables>(
  query: TadaDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
): Asked<Data> {
  const { data, busy } = useAnswer(query, variables, useTickingRevision());
  return { data, busy: busy && !data };
}
