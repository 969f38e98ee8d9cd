openapi: 3.1.0
info: {title: Shop}
servers: [{url: "https://{host}/v1", variables: {host: {default: shop.example}}}]
paths:
  /refunds/{id}:
    parameters: [{name: id, in: path}, {name: tag, in: query, schema: {type: array}}]
    post:
      operationId: createRefund
      summary: Refund a charge
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/R"}}}}
    delete: {tags: [admin]}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}
  schemas:
    R:
      allOf:
        - properties: &p
            amount: {type: integer, description: In cents}
            currency: {type: string}
            password: {type: string, format: password}
            next: {$ref: "#/components/schemas/R"}
        - properties: {<<: *p, to: {type: [string, "null"]}}
