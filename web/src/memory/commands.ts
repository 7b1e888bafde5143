import { graphql } from "../api/graphql";

export const RenameEntity = graphql(`mutation RenameEntity($input: RenameEntityInput!) {
  receipt: renameEntity(input: $input) { errors { message } }
}`);

export const AliasEntity = graphql(`mutation AliasEntity($input: AliasEntityInput!) {
  receipt: aliasEntity(input: $input) { errors { message } }
}`);

export const MergeEntities = graphql(`mutation MergeEntities($input: MergeEntitiesInput!) {
  receipt: mergeEntities(input: $input) { errors { message } }
}`);

export const UnmergeEntity = graphql(`mutation UnmergeEntity($input: UnmergeEntityInput!) {
  receipt: unmergeEntity(input: $input) { errors { message } }
}`);

export const SplitEntity = graphql(`mutation SplitEntity($input: SplitEntityInput!) {
  receipt: splitEntity(input: $input) { errors { message } entity }
}`);

export const PinEntity = graphql(`mutation PinEntity($input: PinEntityInput!) {
  receipt: pinEntity(input: $input) { errors { message } }
}`);

export const CorrectEntity = graphql(`mutation CorrectEntity($input: CorrectEntityInput!) {
  receipt: correctEntity(input: $input) { errors { message } }
}`);

export const CorrectFact = graphql(`mutation CorrectFact($input: CorrectFactInput!) {
  receipt: correctFact(input: $input) { errors { message } }
}`);

export const UndoCorrection = graphql(`mutation UndoCorrection($input: UndoCorrectionInput!) {
  receipt: undoCorrection(input: $input) { errors { message } }
}`);

export const Reprocess = graphql(`mutation Reprocess($input: ReprocessInput!) {
  receipt: reprocess(input: $input) { errors { message } }
}`);

export const Reclassify = graphql(`mutation Reclassify($input: ReclassifyInput!) {
  receipt: reclassify(input: $input) { errors { message } }
}`);

export const Erase = graphql(`mutation Erase($input: EraseInput!) {
  receipt: erase(input: $input) { errors { message } }
}`);
