import { formatDuration } from "../time/instant";
import { formatCount } from "../usage/figures";
import { BRIEFING_TOPICS } from "./briefings";
import { BOARD_TOPICS } from "./cards";
import { CHANNEL_TOPICS } from "./channels";
import { DECAY_TOPICS } from "./decay";
import { MEDITATION_TOPICS } from "./meditation";
import { NIGHT_TOPICS } from "./night";
import { NUDGE_TOPICS } from "./nudges";
import { SPEECH_TOPICS } from "./speech";
import { TALK_TOPICS } from "./talk";

type Fields = Record<string, unknown>;

export interface Topic {
  name: string;
  /** `label` is whatever the event has for one: an object, a text, or nothing. */
  tell: (payload: Fields, label: Fields, raw: unknown) => string;
}

const quoted = (text: unknown) => (text ? `“${text}”` : "");
const joined = (...words: unknown[]) => words.filter(Boolean).join(" ");
const lengthOf = (list: unknown) => (Array.isArray(list) ? list.length : 0);
const percent = (part: unknown, whole: unknown) => `${Math.round((100 * Number(part)) / Number(whole))}%`;

const DEEDS: Record<string, string> = {
  prompt: "was asked",
  command: "was given the command",
  compaction: "compacted its conversation",
  thought: "thought",
  decision: "decided",
  withheld: "held back from",
  change: "changed",
};

/** A label holds only the start of a tool's input, so it cannot be parsed as JSON. */
function firstArgument(input: unknown): unknown {
  return /^\{\s*"[^"]*":\s*"((?:[^"\\]|\\.)+)/.exec(String(input))?.[1] ?? input;
}

function tellSpan(span: Fields, label: Fields): string {
  const who = span.agent ?? span.service;
  const ms = (Number(span.end_ns) - Number(span.start_ns)) / 1e6;
  const ending =
    span.outcome === "error"
      ? `and failed${label.message ? `: ${label.message}` : ""}`
      : span.outcome === "waiting"
        ? "and waits for a person"
        : ms >= 1 && `(${formatDuration(ms)})`;
  if (span.kind === "llm") return joined(who, "called", span.model ?? "a model", ending);
  if (span.kind === "tool") {
    const result = label.output && !label.input;
    const deed = result ? "got a result from" : "used";
    return joined(
      who,
      deed,
      span.tool ?? (label.name || "a tool"),
      quoted(firstArgument(label.input) ?? label.output),
      ending,
    );
  }
  const typed = span.kind === "prompt" || span.kind === "command";
  const what = span.kind === "compaction" ? "" : quoted((typed && label.input) || label.name);
  const deed = DEEDS[String(span.kind)] ?? (span.outcome === "running" ? "began" : "ran");
  return joined(who, what || span.kind === "compaction" ? deed : "worked on a turn", what, ending);
}

export const TOPICS: Record<string, Topic> = {
  "span.observed": { name: "Spans", tell: tellSpan },
  "span.glimpsed": { name: "Parts of spans", tell: tellSpan },
  "note.observed": {
    name: "Notes",
    tell: ({ service, kind }, { name, input }) =>
      joined(service, kind === "title" ? "titled a run" : `noted ${name ?? kind}`, quoted(input)),
  },
  "organism.registered": {
    name: "Organisms introduced",
    tell: ({ organism }, { label }) => joined(organism, "introduced itself", label && `as ${quoted(label)}`),
  },
  "organism.state_reported": {
    name: "States",
    tell: ({ organism, state }, words) => {
      const detail = words.waiting_for ?? words.metric ?? words.reasoning;
      return `${organism} is ${state}${detail ? `: ${detail}` : ""}`;
    },
  },
  "organism.heartbeat_heard": {
    name: "Heartbeats",
    tell: ({ organism }) => `${organism} is still alive`,
  },
  "organism.items_dropped": {
    name: "Dropped items",
    tell: ({ organism, count }) => `${organism} had to drop ${formatCount(Number(count), "item")}`,
  },
  "health.sampled": {
    name: "Health samples",
    tell: (sample) =>
      `The machine used ${percent(sample.cpu_percent, 100)} of its processors and ${percent(sample.memory_used, sample.memory_total)} of its memory`,
  },
  "rate.listed": {
    name: "Listed prices",
    tell: ({ model, edition }) => `${model} was priced from ${edition}`,
  },
  "rate.set": {
    name: "Own prices",
    tell: ({ model, rate }) =>
      `${model} was priced at $${fieldsOf(rate).input} in and $${fieldsOf(rate).output} out per million tokens`,
  },
  ...BOARD_TOPICS,
  ...BRIEFING_TOPICS,
  ...CHANNEL_TOPICS,
  ...SPEECH_TOPICS,
  ...MEDITATION_TOPICS,
  ...NIGHT_TOPICS,
  ...TALK_TOPICS,
  ...NUDGE_TOPICS,
  ...DECAY_TOPICS,
  "action.requested": {
    name: "Requests to act",
    tell: ({ agent, action, verdict }, { reason }) =>
      joined(`${agent} asked for ${action} (${verdict})`, quoted(reason)),
  },
  "action.decided": {
    name: "Decisions",
    tell: ({ approved, digest }, _, reason) =>
      joined("An action was", approved ? "approved" : "rejected", digest && "with edits", quoted(reason)),
  },
  "action.withdrawn": {
    name: "Requests withdrawn",
    tell: () => "An agent stopped waiting for a decision",
  },
  "action.begun": {
    name: "Actions begun",
    tell: () => "An agent used a permission",
  },
  "action.ended": {
    name: "Outcomes",
    tell: ({ succeeded }, _, detail) =>
      joined("An action", succeeded ? "succeeded" : "failed", quoted(detail)),
  },
  "action.reviewed": {
    name: "Reviews",
    tell: ({ endorsed }, _, note) => joined("An action was", endorsed ? "endorsed" : "faulted", quoted(note)),
  },
  "trust.weighed": {
    name: "Evidence",
    tell: ({ agent, action, word }) => `${agent}'s score for ${action} took in one that was ${word}`,
  },
  "trust.tier_changed": {
    name: "Tiers",
    tell: ({ agent, action, standing }, _, reason) => {
      const { shift, tier } = fieldsOf(standing);
      return joined(
        agent,
        shift === "started" ? "started at" : `was ${shift} to`,
        `T${tier} for ${action}`,
        quoted(reason),
      );
    },
  },
  "trust.promotion_declined": {
    name: "Promotions declined",
    tell: ({ agent, action }, _, reason) =>
      joined(`${agent}'s promotion for ${action} was declined`, quoted(reason)),
  },
  "trust.recovered": {
    name: "Recoveries",
    tell: ({ agent, action }) => `${agent} succeeded at ${action} after failing`,
  },
  "alerts.noted": {
    name: "Notifications",
    tell: ({ kind, sent }) => (sent ? `The owner was notified of ${kind}` : `An alert of ${kind} is over`),
  },
  "token.issued": {
    name: "Tokens made",
    tell: ({ name, role }) => `The ${role} token ${quoted(name)} was made`,
  },
  "token.revoked": {
    name: "Tokens revoked",
    tell: ({ name }) => `The token ${quoted(name)} was revoked`,
  },
  "folder.watched": {
    name: "Folders followed",
    tell: (_, __, path) => `${typeof path === "string" ? path : "A folder"} is now followed`,
  },
  "folder.unwatched": {
    name: "Folders let go",
    tell: () => "A folder is no longer followed",
  },
  "vault.nightly_set": {
    name: "Nightly vaults",
    tell: ({ ceiling }, _, path) =>
      ceiling
        ? `Each night exports to ${typeof path === "string" ? path : "a vault"}`
        : "No vault is exported at night",
  },
  "message.remembered": {
    name: "Messages remembered",
    tell: (_, { speaker, scope }) =>
      joined("A message", speaker && `by ${speaker}`, "was remembered", scope && `in ${quoted(scope)}`),
  },
  "page.found": {
    name: "Vault notes found",
    tell: () => "A note was found in a vault",
  },
  "page.read": {
    name: "Vault notes read",
    tell: ({ added }) => `A note was read, with ${formatCount(lengthOf(added), "new passage")}`,
  },
  "page.removed": {
    name: "Vault notes removed",
    tell: () => "A note is gone from its vault",
  },
  "page.barred": {
    name: "Passages barred",
    tell: () => "A passage erased after the backup is kept out",
  },
  "message.withdrawn": {
    name: "Passages withdrawn",
    tell: ({ messages }) => `${formatCount(lengthOf(messages), "passage")} of notes left the present`,
  },
  "message.sighted": {
    name: "Messages seen again",
    tell: ({ messages }) => `A span repeats ${formatCount(lengthOf(messages), "remembered message")}`,
  },
  "message.classified": {
    name: "Messages classified",
    tell: ({ message, level }) => `Message ${message} is ${level}`,
  },
  "message.reclassified": {
    name: "Sensitivity corrected",
    tell: ({ message, level }) => `The owner made message ${message} ${level}`,
  },
  "message.understood": {
    name: "Messages understood",
    tell: ({ message, mentions, facts }) =>
      `Message ${message} has ${formatCount(lengthOf(mentions), "mention")} and ${formatCount(lengthOf(facts), "fact")}`,
  },
  "graph.corrected": {
    name: "Graph corrected",
    tell: ({ action }, { name, scope }) =>
      joined(`The owner corrected the graph: ${action}`, quoted(name), scope && `in ${quoted(scope)}`),
  },
  "message.reprocess_requested": {
    name: "Messages read again",
    tell: ({ messages }) => `The owner had ${formatCount(lengthOf(messages), "message")} read again`,
  },
  "content.erased": {
    name: "Erasures",
    tell: ({ positions }) => `The content of ${formatCount(lengthOf(positions), "event")} was erased`,
  },
  "content.barred": {
    name: "Erased words barred",
    tell: ({ whole }) => `What was erased from a ${whole ? "run" : "conversation"} is kept from coming back`,
  },
  "content.expired": {
    name: "Bodies dropped",
    tell: ({ positions }) => `${formatCount(lengthOf(positions), "event")} outlived the retention period`,
  },
  "action.charged": {
    name: "Declared costs",
    tell: ({ agent, action, usd }) => `${agent} was charged $${usd} for ${action}`,
  },
  "policy.applied": {
    name: "Policies applied",
    tell: ({ name }) => `The policy ${name} was applied`,
  },
  "policy.withdrawn": {
    name: "Policies withdrawn",
    tell: ({ name }) => `The policy ${name} was withdrawn`,
  },
  "result.reported": {
    name: "Results",
    tell: ({ name, passed, value }, { project }) =>
      joined(
        `The check ${name}`,
        project && `of ${project}`,
        passed === undefined ? (value ? `measured ${value}` : "was skipped") : passed ? "passed" : "failed",
      ),
  },
  "retention.set": {
    name: "Retention periods",
    tell: ({ days }) => `Spans keep their bodies for ${days ? formatCount(Number(days), "day") : "ever"}`,
  },
  "override.sent": {
    name: "Overrides sent",
    tell: ({ organism, kind }, { note }) => joined(`${organism} was told to ${kind}`, quoted(note)),
  },
  "override.acknowledged": {
    name: "Overrides acknowledged",
    tell: ({ organism, id }) => `${organism} acknowledged override ${id}`,
  },
  "override.answered": {
    name: "Overrides answered",
    tell: ({ organism, id, done }, { result }) =>
      joined(
        `Override ${id} to ${organism}`,
        done ? "was carried out" : "could not be carried out",
        quoted(result),
      ),
  },
  "service.switched": {
    name: "Services remembered",
    tell: ({ service, after }) =>
      `The conversations of ${service} are ${typeof after === "number" ? "now" : "no longer"} remembered`,
  },
  "projection.event_skipped": {
    name: "Skipped events",
    tell: ({ projection, position }) => `The ${projection} projection was told to skip event ${position}`,
  },
  "workspace.created": {
    name: "Workspaces",
    tell: ({ name }) => `The workspace ${quoted(name)} was created`,
  },
};

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

/** An event in one line. A topic that this page does not know is told by its name and its plain fields. */
export function summarise({
  topic,
  payload,
  label,
}: {
  topic: string;
  payload: unknown;
  label: unknown;
}): string {
  const known = TOPICS[topic];
  if (known) return known.tell(fieldsOf(payload), fieldsOf(label), label);
  const fields = Object.entries(fieldsOf(payload)).filter(([, value]) => typeof value !== "object");
  return [topic.replace(/[._]/g, " "), ...fields.map((field) => field.join(" "))].join(" · ");
}
