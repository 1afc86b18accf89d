import type { Harness, Project } from "../api/types";

/** The project chosen last, or the first if that one is gone. An empty choice means none. */
export const chooseProject = (projects: Project[], chosen: string | undefined) =>
  chosen === "" ? undefined : (projects.find(({ id }) => id === chosen) ?? projects[0]);

/** The harness chosen last. Failing that the scripted one, which only a demo profile lists, or the settings' own. */
export const chooseHarness = (harnesses: Harness[], chosen: string | undefined, usual: string | undefined) =>
  harnesses.find(({ name }) => name === chosen) ??
  harnesses.find(({ scripted }) => scripted) ??
  harnesses.find(({ name }) => name === usual) ??
  harnesses[0];
