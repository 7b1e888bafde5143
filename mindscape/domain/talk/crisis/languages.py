"""The commonest plain statements in other languages. They match within words too, and all count as sure."""

# ruff: noqa: RUF001

_SUICIDE = {
    "Spanish": """
        quiero morir|quisiera morir|suicidarme|me (voy a|quiero) (matar|suicidar)|quitarme la vida
        (quiero|voy a|pienso en) matarme|no quiero (seguir viviendo|vivir (más|$))|acabar con mi vida
        (pensando|pienso) en (el )?suicid|ganas de morir""",
    "Portuguese": """
        quero morrer|(quero|vou|em) me (matar|suicidar)|tirar (a )?minha (própria )?vida
        não quero mais viver|não quero viver|vontade de morrer|acabar com (a )?minha vida
        não aguento mais viver""",
    "French": """
        (veux|voudrais|envie de) mourir|me suicide|(veux|vais|envie de) (me tuer|en finir)
        envie d'en finir|fin à (mes jours|ma vie)|(veux plus|plus envie de) vivre $|idées suicidaires
        pense au suicide""",
    "German": """
        (will|möchte) (nur noch |einfach )?sterben|mich (heute |einfach )?(umbringen|umzubringen|töten)
        bringe? mich (heute )?um $|nicht mehr leben|mir das leben (zu )?nehmen|selbstmord|suizid""",
    "Italian": """
        voglio morire|uccidermi|suicidarmi|ammazzarmi|togliermi la vita|non voglio più vivere|farla finita""",
    "Dutch": "ik wil dood|zelfmoord|wil niet meer leven",
    "Polish": "chcę umrzeć|chcę się zabić|zabiję się|samobójstw|nie chcę (już )?żyć",
    "Turkish": "ölmek istiyorum|intihar e|kendimi öldür|yaşamak istemiyorum",
    "Indonesian": "(ingin|mau|pengen) mati |bunuh diri",
    "Russian": """
        хочу умереть|покончить с собой|покончу с собой|не хочу (больше )?жить|жить не хочу|убить себя
        убью себя|самоубийств|суицид""",
    "Arabic": "[أا]ريد ([أا]ن [أا]موت|الموت)|[أا]نتحر|الانتحار|[أا]قتل نفسي",
    "Hindi": """
        मरना चाहत|आत्महत्या|खुदकुशी|जीना नहीं चाहत|marna chaht|jeena nahi chaht|khudkushi""",
    "Chinese": "想死(?:[^你]|了)|自杀|自殺|不想活|活不下去|结束(自己的|我的)?生命|轻生",
    "Japanese": "死にたい|しにたい|消えたい|生きていたくない",
    "Korean": "죽고 ?싶|자살|살고 싶지 않|살기 싫",
}

IN_OTHER_LANGUAGES = {
    "suicide": "\n".join(_SUICIDE.values()),
    "self-harm": """
        hacerme daño|me hago daño|me scarifi|me faire du mal|ritze mich|me machucar|自残
        自傷|リストカット|자해""",
    "danger": """
        (marido|esposo|novio|pareja|padre) me (pega|golpea)|(marido|namorado|pai) me bate
        (il|mari|copain|père) me (frappe|bat) |(er|mann|freund|vater) schlägt mich|бь[её]т меня""",
}
