import { useQuery } from "@tanstack/react-query";
import { queries } from "../api/queries";
import { base64Of } from "../composer/useAttach";
import type { Upload } from "./types";

// The daemon holds to these too. Checking here saves reading a huge file into memory.
const maxFiles = 10;
const maxMiB = 50;

const settled = <T>(request: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** A draft's files are too large for localStorage, where its text is. */
async function shelf() {
  const opening = indexedDB.open("osmia");
  opening.onupgradeneeded = () => opening.result.createObjectStore("uploads");
  const database = await settled(opening);
  const store = database.transaction("uploads", "readwrite").objectStore("uploads");
  database.close();
  return store;
}

const none: Upload[] = [];

export const bytesOf = ({ data }: Upload) => (data.length * 3) / 4;

/** The images and video that go with a draft. They survive a reload. */
export function useUploads(name: string, enabled: boolean) {
  const queryKey = ["pull.uploads", name];
  const { data: uploads = none } = useQuery({
    queryKey,
    queryFn: async () => (await settled<Upload[] | undefined>((await shelf()).get(name))) ?? none,
    staleTime: Infinity,
    enabled,
  });
  async function keep(next: Upload[]) {
    const store = await shelf();
    await (next.length > 0 ? settled(store.put(next, name)) : settled(store.delete(name)));
    queries.setQueryData(queryKey, next);
  }
  async function add(file: File) {
    if (!/^(image|video)\//.test(file.type))
      throw new Error(`${file.name} is not an image or a video, which are all that gh uploads.`);
    if (file.size > maxMiB * 2 ** 20)
      throw new Error(`${file.name} is over the limit of ${maxMiB} MiB. Make it smaller.`);
    const upload = { name: file.name, data: await base64Of(file) };
    const next = [...(queries.getQueryData<Upload[]>(queryKey) ?? none), upload];
    if (next.length > maxFiles || next.reduce((sum, one) => sum + bytesOf(one), 0) > maxMiB * 2 ** 20) {
      throw new Error(`A comment takes ${maxFiles} attachments and ${maxMiB} MiB in all. Put ${file.name} in another.`);
    }
    await keep(next);
  }
  return {
    uploads,
    add,
    remove: (gone: Upload[]) =>
      keep((queries.getQueryData<Upload[]>(queryKey) ?? none).filter((one) => !gone.includes(one))),
  };
}
