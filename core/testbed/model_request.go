package testbed

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Request is what a harness sent the model: the whole conversation so far.
type Request struct {
	// Raw is the body as it came.
	Raw      string    `json:"-"`
	Model    string    `json:"model"`
	Messages []Message `json:"messages"`
	Tools    []tool    `json:"tools"`
	// Speed is "fast" in Claude Code's fast mode.
	Speed  string `json:"speed"`
	Config struct {
		Effort string `json:"effort"`
	} `json:"output_config"`
}

func decodeBody(r *http.Request, into any) (raw string, err error) {
	body, err := io.ReadAll(r.Body)
	return string(body), cmp.Or(err, json.Unmarshal(body, into))
}

type tool struct {
	Name string `json:"name"`
}

// Message is from the "user", the "assistant" or the "system".
type Message struct {
	Role    string  `json:"role"`
	Content Content `json:"content"`
}

// Content is a message's blocks, or a tool result's.
type Content []Block

// Block is "text", "thinking", an "image", a "tool_use" or a "tool_result".
type Block struct {
	Type    string  `json:"type"`
	Text    string  `json:"text"`
	Name    string  `json:"name"`
	Content Content `json:"content"`
	IsError bool    `json:"is_error"`
}

// UnmarshalJSON also takes a plain string, which the API allows for one block of text.
func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]Block)(c))
	}
	*c = Content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

// Prompts lists what the user has said in the conversation, oldest first.
func (r Request) Prompts() []string {
	var prompts []string
	for _, message := range r.Messages {
		prompts = append(prompts, message.prompts()...)
	}
	return prompts
}

// Prompt is the latest thing that the user said.
func (r Request) Prompt() string {
	prompts := r.Prompts()
	if len(prompts) == 0 {
		return ""
	}
	return prompts[len(prompts)-1]
}

// Calls counts the tool calls since the latest prompt.
func (r Request) Calls() int {
	calls := 0
	for _, message := range slices.Backward(r.Messages) {
		if len(message.prompts()) > 0 {
			break
		}
		for _, block := range message.Content {
			if block.Type == "tool_use" {
				calls++
			}
		}
	}
	return calls
}

// prompts leaves out the reminders that Claude Code adds in the user's name, but for
// those that carry a steering prompt or begin a turn with a background task's report.
func (m Message) prompts() []string {
	var texts []string
	for _, block := range m.Content {
		if block.Type != "text" || m.Role == "assistant" {
			continue
		}
		if steers := steering.FindAllStringSubmatch(block.Text, -1); steers != nil {
			for _, steer := range steers {
				texts = append(texts, steer[1])
			}
		} else if m.Role == "user" && (!strings.HasPrefix(block.Text, "<system-reminder>") || strings.Contains(block.Text, "<task-notification>")) {
			texts = append(texts, block.Text)
		}
	}
	return texts
}

var steering = regexp.MustCompile(`(?s)The user sent a new message while you were working:\n(.*?)\n\nThis is how Claude Code`)
