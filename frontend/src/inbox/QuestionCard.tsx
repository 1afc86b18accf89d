import { useId, useState } from "react";
import { useAction } from "../api/queries";
import type { InboxItem, Question } from "../api/types";
import { Button } from "../ui/Button";
import { Tag } from "../ui/Tag";
import { Card, onFirstClick } from "./Card";
import { noReply, withChoice, withOwn, wordsOf, type Reply } from "./reply";

export function QuestionCard({ item: { id, questions = [] } }: { item: InboxItem }) {
  const answer = useAction("inbox.answer");
  const [given, setGiven] = useState(() => questions.map(() => noReply));
  const replies = given.map(wordsOf);
  const left = replies.filter((words) => words.length === 0).length;
  const several = questions.length > 1;
  return (
    <Card label="Question" title={several ? `The agent has ${questions.length} questions` : "The agent has a question"}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          answer.mutate({ id, answer: "reply", replies });
        }}
      >
        <fieldset disabled={answer.isPending} className="mt-2.5 flex min-w-0 flex-col gap-3.5">
          {questions.map((question, index) => (
            <Asked
              key={index}
              question={question}
              reply={given[index] ?? noReply}
              change={(reply) => setGiven(given.with(index, reply))}
            />
          ))}
          <div className="flex items-center gap-2">
            <Button type="submit" look="primary" disabled={left > 0}>
              Answer
            </Button>
            <Button onClick={onFirstClick(() => answer.mutate({ id, answer: "deny" }))}>Decline</Button>
            {several && left > 0 && <span className="ml-auto text-sm text-muted">{left} to go</span>}
          </div>
        </fieldset>
      </form>
    </Card>
  );
}

function Asked({ question, reply, change }: { question: Question; reply: Reply; change(reply: Reply): void }) {
  const { header, text, choices = [], multiple } = question;
  const name = useId();
  const own = choices.length > 0 ? "In your own words" : "Your answer";
  return (
    <fieldset className="min-w-0">
      <legend className="mb-2 text-body wrap-anywhere whitespace-pre-wrap">
        {text} {header && <Tag>{header}</Tag>}
        {multiple && <span className="block text-sm text-muted">Choose all that apply.</span>}
      </legend>
      <div className="divide-y divide-line overflow-hidden rounded-lg border border-line">
        {choices.map(({ label, description }, index) => (
          <label key={index} className="flex gap-2.5 px-3 py-2 hover:bg-hover has-checked:bg-accent-wash">
            <input
              type={multiple ? "checkbox" : "radio"}
              name={name}
              checked={reply.chosen.includes(label)}
              onChange={() => change(withChoice(question, reply, label))}
              className="mt-[3px] size-3.5 shrink-0 accent-accent-ink outline-offset-2"
            />
            <span className="min-w-0 wrap-anywhere">
              <span className="font-medium">{label}</span>
              {description && <span className="block text-sm text-muted">{description}</span>}
            </span>
          </label>
        ))}
        <input
          aria-label={own}
          placeholder={`${own}…`}
          maxLength={10_000}
          value={reply.own}
          onChange={({ target }) => change(withOwn(question, reply, target.value))}
          className={`block h-9 w-full rounded-b-[7px] px-3 -outline-offset-2 not-placeholder-shown:bg-accent-wash ${choices.length > 0 ? "pl-9" : "rounded-t-[7px]"}`}
        />
      </div>
    </fieldset>
  );
}
