// A quiz as the QTI 1.2 package that Canvas imports.

import { strToU8, zipSync } from "fflate";

import { escapeHtml as escapeXml } from "./page.mjs";

/** @type {(html: string) => string} */
const material = (html) => `<material><mattext texttype="text/html">${escapeXml(html)}</mattext></material>`;

/** @type {(label: string, entry: string) => string} */
const field = (label, entry) =>
  `<qtimetadatafield><fieldlabel>${label}</fieldlabel><fieldentry>${entry}</fieldentry></qtimetadatafield>`;

/** @param {import("./quiz.mjs").Item} item */
function itemOf({ id, name, html, choices, right, reason }) {
  const labels = choices.map((choice, index) => `<response_label ident="${id}_${index}">${material(choice)}</response_label>`);
  return `
<item ident="${id}" title="${escapeXml(name)}">
  <itemmetadata><qtimetadata>${field("question_type", "multiple_choice_question")}${field("points_possible", "1")}</qtimetadata></itemmetadata>
  <presentation>
    ${material(html)}
    <response_lid ident="response1" rcardinality="Single"><render_choice>${labels.join("")}</render_choice></response_lid>
  </presentation>
  <resprocessing>
    <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
    <respcondition continue="Yes">
      <conditionvar><other/></conditionvar>
      <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
    </respcondition>
    <respcondition continue="No">
      <conditionvar><varequal respident="response1">${id}_${right}</varequal></conditionvar>
      <setvar action="Set" varname="SCORE">100</setvar>
    </respcondition>
  </resprocessing>
  <itemfeedback ident="general_fb"><flow_mat>${material(reason)}</flow_mat></itemfeedback>
</item>`;
}

/** @type {(quiz: import("./quiz.mjs").Quiz) => Uint8Array} */
export function toQti({ id, title, items }) {
  const file = `${id}.xml`;
  const assessment = `<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="${id}" title="${escapeXml(title)}"><section ident="root_section">${items.map(itemOf).join("")}
</section></assessment></questestinterop>`;
  const manifest = `<manifest xmlns="http://www.imsglobal.org/xsd/imscp_v1p1" identifier="${id}_manifest">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources><resource identifier="${id}" type="imsqti_xmlv1p2" href="${file}"><file href="${file}"/></resource></resources>
</manifest>`;
  const xml = (/** @type {string} */ root) => strToU8(`<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`);
  return zipSync({ "imsmanifest.xml": xml(manifest), [file]: xml(assessment) });
}
