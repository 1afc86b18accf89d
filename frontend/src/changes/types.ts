import type { components } from "../api/schema";

type Schemas = components["schemas"];

export type ChangedFile = Schemas["ChangedFile"];
export type DiffQuery = Schemas["DiffQuery"];
export type FileName = Schemas["FileName"];
export type FilePatch = Schemas["Patch"];
export type FileSide = Schemas["FileSide"];
export type FileSides = Schemas["FileSides"];
export type FolderRef = Schemas["FolderRef"];
export type LineComment = Schemas["LineComment"];
export type LineCount = Schemas["LineCount"];
export type Standing = Schemas["RepoStanding"];

/** Names a thread's folder in what the page stores. */
export const placeOf = ({ thread, folder }: FolderRef) => `${thread}:${folder ?? ""}`;
