apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ovens.bakery.example.com
spec:
  group: bakery.example.com
  names: { kind: Oven, plural: ovens }
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status:
              type: object
              properties:
                hot: { type: boolean }
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [celsius]
              properties:
                celsius: { type: integer, description: The heat to reach. }
                trays: { type: integer, default: 1 }
                paused: { type: boolean }
                timers:
                  type: object
                  additionalProperties: { type: string }
                extras:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              properties:
                observedGeneration: { type: integer }
                phase:
                  type: string
                  enum: [Heating, Ready, Failed]
                message: { type: string }
                shelves:
                  type: array
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: { type: string }
                      load: { x-kubernetes-int-or-string: true }
