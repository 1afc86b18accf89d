import type { Harness, Project } from "../api/types";

/** The project chosen last, or the first if that one is gone. An empty choice means none. */
export const chooseProject = (projects: Project[], chosen: string | undefined) =>
  chosen === "" ? undefined : (projects.find(({ id }) => id === chosen) ?? projects[0]);

/** The harness chosen last, or else the first that is ready. */
export const chooseHarness = (harnesses: Harness[], chosen: string | undefined) =>
  harnesses.find(({ name }) => name === chosen) ?? harnesses.find(({ ready }) => ready) ?? harnesses[0];
