import { graphql } from "../api/graphql";

export const AddCard = graphql(`mutation AddCard($input: AddCardInput!) {
  receipt: addCard(input: $input) { errors { message } card { board } }
}`);

export const EditCard = graphql(`mutation EditCard($input: EditCardInput!) {
  receipt: editCard(input: $input) { errors { message } }
}`);

export const MoveCard = graphql(`mutation MoveCard($input: MoveCardInput!) {
  receipt: moveCard(input: $input) { errors { message } card { changedAt } }
}`);

export const NoteCard = graphql(`mutation NoteCard($input: NoteCardInput!) {
  receipt: noteCard(input: $input) { errors { message } }
}`);

export const ClaimCard = graphql(`mutation ClaimCard($input: ClaimCardInput!) {
  receipt: claimCard(input: $input) { errors { message } }
}`);

export const RenewCard = graphql(`mutation RenewCard($input: RenewCardInput!) {
  receipt: renewCard(input: $input) { errors { message } }
}`);

export const ReleaseCard = graphql(`mutation ReleaseCard($input: ReleaseCardInput!) {
  receipt: releaseCard(input: $input) { errors { message } }
}`);

export const CloseCard = graphql(`mutation CloseCard($input: CloseCardInput!) {
  receipt: closeCard(input: $input) { errors { message } }
}`);

export const ReopenCard = graphql(`mutation ReopenCard($input: ReopenCardInput!) {
  receipt: reopenCard(input: $input) { errors { message } }
}`);

export const DeleteCard = graphql(`mutation DeleteCard($input: DeleteCardInput!) {
  receipt: deleteCard(input: $input) { errors { message } }
}`);
