// Compiles a statement template for each of many shops and renders it for their customers.
import Handlebars from "handlebars";
import { absorb, printDigest } from "./support/digest.js";
import { order, total } from "./support/orders.js";
import { sentence, times, word } from "./support/random.js";

Handlebars.registerHelper({ money: (amount) => amount.toFixed(2), total, equal: (a, b) => a === b });
Handlebars.registerPartial({
  address: "<address>{{street}}<br>{{zip}} {{city}}</address>",
  item: `<tr class="{{#if @first}}first{{/if}}"><td>{{title}}</td><td>{{quantity}} x {{money price}}</td></tr>`,
});

const template = () => `<h1 class="${word()}">{{shop}}</h1>
{{! ${sentence()} }}
{{#each orders as |order position|}}
  <section id="${word()}-{{position}}">
    {{#with customer}}<h2>{{name}} at {{@root.shop}}</h2>{{> address address}}{{/with}}
    <table>{{#each items}}{{> item}}{{/each}}</table>
    {{#if (equal payment.kind "card")}}Card {{payment.last4}}{{else}}Due in {{payment.days}} days{{/if}}
    {{#each tags}}<i>{{this}}</i>{{#unless @last}}, {{/unless}}{{else}}${sentence()}{{/each}}
    {{~#if note}}<p>{{note}}</p>{{/if~}}
    <b>{{money (total order)}}</b>
  </section>
{{/each}}`;

for (let shop = 0; shop < 60; shop++) {
  const render = Handlebars.compile(template());
  for (let customer = 0; customer < 15; customer++) absorb(render({ shop: word(), orders: times(10, order) }));
}
printDigest();
