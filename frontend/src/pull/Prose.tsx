import { ImageOff } from "lucide-react";
import { use, useState } from "react";
import { defaultRemarkPlugins } from "streamdown/core";
import { Link, Markdown, type Dialect } from "../markdown/Markdown";
import { safeLink } from "../markdown/links";
import { pullHref } from "../state/route";
import { Spinner } from "../ui/Empty";
import { ShownPull } from "./data";
import { dialect } from "./dialect";
import { usePicture } from "./parts";
import { namesPull, partIn } from "./reference";

const github: Dialect = {
  plugins: [...Object.values(defaultRemarkPlugins), dialect],
  components: {
    img: ({ src, alt }) => <Picture src={src} alt={alt} />,
    a: function Anchor({ href, children }) {
      const host = use(ShownPull)?.pull.id.repo.host;
      const url = safeLink(href);
      if (!url?.startsWith(`https://${host}/`) || !namesPull(url)) return <Link href={href}>{children}</Link>;
      return (
        <a href={pullHref(url, partIn(url))} title={url}>
          {children}
        </a>
      );
    },
    details: ({ children }) => (
      <details className="rounded-lg border border-line px-3 py-1.5 *:not-first:my-2">{children}</details>
    ),
    summary: ({ children }) => <summary className="cursor-default font-medium">{children}</summary>,
  },
};

/** Markdown from GitHub, which anyone may have written. Its pictures show only on a pull request's page. */
export function Prose({ text }: { text: string }) {
  return (
    <div className="min-w-0 [&_.markdown]:text-base/[1.6]">
      <Markdown text={text} streaming={false} dialect={github} />
    </div>
  );
}

function Picture({ src, alt }: { src?: string; alt?: string }) {
  const url = safeLink(src);
  const { data, error, isLoading } = usePicture(use(ShownPull)?.pull.id.repo.host, url);
  const [broken, setBroken] = useState(false);
  if (data && !broken) {
    return (
      <img
        src={data}
        alt={alt || "Attached image"}
        onError={() => setBroken(true)}
        className="inline max-h-150 max-w-full rounded-md"
      />
    );
  }
  return (
    <span title={error?.message} className="inline-flex max-w-full items-center gap-1.5 wrap-anywhere text-muted">
      {isLoading ? <Spinner /> : <ImageOff />}
      <Link href={url}>Image: {alt || src}</Link>
    </span>
  );
}
