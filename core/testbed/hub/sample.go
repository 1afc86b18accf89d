package hub

const (
	sampleBefore = `export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price * item.count;
  }
  return sum;
}
`
	sampleAfter = `import { discount } from "./discount.js";

export function total(items, code) {
  let sum = 0;
  for (const item of items) {
    sum += item.price * item.count;
  }
  return sum - discount(sum, code);
}
`
	sampleDiscount = `const rates = { SPRING: 0.1, STAFF: 0.3 };

export function discount(sum, code) {
  return sum * rates[code];
}
`
)

// Sample makes acme/shop and its pull request 1, which "contributor" opened from the branch "discounts" and the viewer is asked to review.
// It has two commits, which change src/cart.js and add the five lines of src/discount.js. It has an image in its
// description, a comment, an open thread with a reply, a resolved thread, and a check that passed and one that failed.
func (h *Hub) Sample() *Pull {
	r := h.Repo("acme/shop", "README.md", "# Shop\n", "src/cart.js", sampleBefore)
	r.Commit("discounts", "src/discount.js", sampleDiscount)
	r.Commit("discounts", "src/cart.js", sampleAfter)
	body := "Takes a **discount code** off the cart's total.\n\n- [x] Codes\n- [ ] Tests\n\n![The cart](" + h.url("user-attachments/assets/cart") + ")"
	p := r.Open("contributor", "discounts", "Add discount codes", body)
	p.Label("feature")
	p.Request(Viewer)
	p.Say("maintainer", "Do the codes expire?")
	p.Reply("contributor", p.Remark("maintainer", "src/discount.js", 4, "An unknown code makes this `NaN`."), "I will default it to zero.")
	p.Resolve(p.Remark("maintainer", "src/cart.js", 1, "Does this import need its extension?"))
	p.Check("lint", "success", "No problems")
	p.Check("test", "failure", "total() returned NaN for a cart with no code")
	return p
}
